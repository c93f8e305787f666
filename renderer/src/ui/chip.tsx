import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from './button.tsx';

/** A filter that a link set, with a button that removes it. */
export function Chip({ onClear, children }: { onClear: () => void; children: ReactNode }): ReactNode {
  return (
    <span className="mr-auto flex h-6.5 max-w-60 items-center gap-0.5 rounded-md bg-selected pl-2">
      <span className="truncate">{children}</span>
      <IconButton small icon={X} label="Remove this filter" onPress={onClear} />
    </span>
  );
}
