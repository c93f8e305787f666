import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';

interface Props {
  label: string;
  expanded: boolean;
  onChange: (expanded: boolean) => void;
}

export function Disclosure({ label, expanded, onChange }: Props): ReactNode {
  return (
    <button
      type="button"
      aria-expanded={expanded}
      onClick={() => onChange(!expanded)}
      className="flex items-center gap-1 self-start rounded font-medium text-muted hover:text-ink"
    >
      <ChevronRight className={expanded ? 'rotate-90' : ''} />
      {label}
    </button>
  );
}
