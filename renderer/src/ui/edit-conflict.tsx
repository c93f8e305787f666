import type { ReactNode } from 'react';
import { Button } from './button.tsx';
import { Warnings } from './warnings.tsx';

/** For a form's own Save while a conflict shows, since it would only find the conflict again. */
export const SUPERSEDED = { variant: 'plain', isDisabled: true } as const;

/** The form's Save is disabled as this appears, and would lose the focus. Enter must not reach Save anyway unseen. */
function takeFocus(element: HTMLElement | null): void {
  element?.focus();
}

interface Props {
  /** The labels of the settings that the edit would undo. */
  labels: string[];
  /** A sentence on how things stand now. */
  current?: string;
  onOverride: () => void;
}

export function EditConflict({ labels, current = '', onOverride }: Props): ReactNode {
  const warning = `Changed elsewhere since you opened this form: ${labels.join(', ')}. Nothing is saved yet. ${current}`;
  return (
    <div role="alert" tabIndex={-1} ref={takeFocus} className="flex flex-col gap-3 outline-none">
      <Warnings warnings={[warning.trim()]} />
      {/* Far from where Save was, so that a double click cannot undo the other change unseen. */}
      <Button variant="primary" className="self-start" onPress={onOverride}>
        Save anyway
      </Button>
    </div>
  );
}
