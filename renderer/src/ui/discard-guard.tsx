import { useState } from 'react';
import type { ReactNode } from 'react';
import { Confirm } from './dialog.tsx';

/** While there are unsaved changes, `close` asks for confirmation. The caller must render `question`. */
export function useDiscardGuard(
  changed: boolean,
  onClose: () => void,
): { close: () => void; question: ReactNode } {
  const [asking, setAsking] = useState(false);
  return {
    close: () => (changed ? setAsking(true) : onClose()),
    question: asking && (
      <Confirm
        destructive
        title="Discard your changes?"
        verb="Discard changes"
        onConfirm={onClose}
        onClose={() => setAsking(false)}
      >
        They have not been saved.
      </Confirm>
    ),
  };
}
