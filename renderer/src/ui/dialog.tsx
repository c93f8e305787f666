import { useEffect, useState } from 'react';
import type { ReactNode } from 'react';
import { Dialog as AriaDialog, Heading, Modal, ModalOverlay } from 'react-aria-components';
import { Button } from './button.tsx';
import { useOpenDialog } from './open-dialogs.ts';
import { lastFocusOnPage } from './page-focus.ts';
import { ErrorNote } from './states.tsx';
import { dismissErrorToast } from './toast-state.ts';

export const FLOATING = 'rounded-lg border bg-raised shadow-xl';

// On a touch screen, React Aria hides a dialog for 600 ms while it waits for a keyboard that a laptop
// never shows.
const SHOW_IMMEDIATELY = 'mask-none! opacity-100! [clip-path:none]! [clip:auto]!';

const WIDTHS = { narrow: 'max-w-105', wide: 'max-w-150', double: 'max-w-240' };

interface Props {
  title: string;
  /** Hides the title, except from screen readers. */
  untitled?: boolean;
  onClose: () => void;
  width?: keyof typeof WIDTHS;
  role?: 'dialog' | 'alertdialog';
  children: ReactNode;
}

/**
 * React Aria restores the focus in the next frame, if it can. It cannot when a finished call closes the dialog, because
 * the page is still inert in that frame, or when the element that opened the dialog has been unmounted.
 */
function restoreFocusLater(opener: Element | null): void {
  requestAnimationFrame(() => {
    for (const target of [opener, lastFocusOnPage(), document.querySelector('main')])
      if (document.activeElement === document.body && target instanceof HTMLElement) target.focus();
  });
}

/** Open for as long as it is rendered. */
export function Dialog({ title, untitled, onClose, width = 'narrow', role, children }: Props): ReactNode {
  const [opener] = useState(document.activeElement);
  useOpenDialog(onClose);
  useEffect(dismissErrorToast, []);
  useEffect(() => () => restoreFocusLater(opener), [opener]);
  return (
    <ModalOverlay
      isOpen
      isDismissable
      onOpenChange={onClose}
      className={`${SHOW_IMMEDIATELY} fixed inset-0 z-20 flex items-start justify-center bg-scrim px-6 pt-[9vh] pb-6 phone:p-2`}
    >
      <Modal
        className={`${SHOW_IMMEDIATELY} ${FLOATING} flex max-h-full w-full ${WIDTHS[width]} ${role === 'alertdialog' ? 'phone:my-auto' : ''}`}
      >
        <AriaDialog role={role} className="@container flex min-w-0 flex-1 flex-col outline-none">
          <Heading
            slot="title"
            className={untitled ? 'sr-only' : 'px-4 pt-3.5 pb-2 text-title font-semibold wrap-anywhere'}
          >
            {title}
          </Heading>
          {children}
        </AriaDialog>
      </Modal>
    </ModalOverlay>
  );
}

/** The state of the call that a dialog makes. */
export interface ActionState {
  isPending: boolean;
  error: Error | null;
}

/** The buttons of a dialog, under the error from its last action. */
export function DialogFooter({ error, children }: { error?: Error | null; children: ReactNode }): ReactNode {
  return (
    <>
      {error && <ErrorNote error={error} className="mx-4 mb-3" />}
      <div className="flex flex-wrap justify-end gap-2 border-t px-4 py-3 phone:*:grow">{children}</div>
    </>
  );
}

interface ConfirmProps extends Pick<Props, 'title' | 'onClose' | 'children'> {
  /** The label of the confirming button, with the count of what it acts on. */
  verb: string;
  destructive?: boolean;
  disabled?: boolean;
  action?: ActionState;
  /** A button for a lesser form of the action. */
  alternative?: ReactNode;
  onConfirm: () => void;
}

export function Confirm({
  title,
  verb,
  destructive,
  disabled,
  action,
  alternative,
  onConfirm,
  onClose,
  children,
}: ConfirmProps): ReactNode {
  return (
    <Dialog role="alertdialog" title={title} onClose={onClose}>
      <p className="px-4 pb-4 wrap-anywhere text-muted">{children}</p>
      <DialogFooter error={action?.error}>
        <Button onPress={onClose}>Go back</Button>
        {alternative}
        <Button
          variant={destructive ? 'danger' : 'primary'}
          isDisabled={disabled}
          isPending={action?.isPending}
          onPress={onConfirm}
        >
          {verb}
        </Button>
      </DialogFooter>
    </Dialog>
  );
}
