import { ChevronRight } from 'lucide-react';
import { useState } from 'react';
import type { ReactNode } from 'react';

interface Props {
  label: string;
  startExpanded?: boolean;
  /** Expands it, so that an invalid field is never hidden. */
  hasError?: boolean;
  children: ReactNode;
}

export function Disclosure({ label, startExpanded = false, hasError, children }: Props): ReactNode {
  const [expanded, setExpanded] = useState(startExpanded);
  if (hasError && !expanded) setExpanded(true);
  return (
    <>
      <button
        type="button"
        aria-expanded={expanded}
        onClick={() => setExpanded(!expanded)}
        className="flex items-center gap-1 self-start rounded font-medium text-muted hover:text-ink"
      >
        <ChevronRight className={expanded ? 'rotate-90' : ''} />
        {label}
      </button>
      {expanded && children}
    </>
  );
}
