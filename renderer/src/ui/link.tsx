import type { ReactNode } from 'react';

export function Link({ onPress, children }: { onPress: () => void; children: ReactNode }): ReactNode {
  return (
    <button
      type="button"
      onClick={onPress}
      className="max-w-full truncate rounded-xs text-left align-bottom text-ink underline decoration-edge underline-offset-3 hover:decoration-ink"
    >
      {children}
    </button>
  );
}
