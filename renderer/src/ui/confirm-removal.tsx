import type { ReactNode } from 'react';
import { useAction } from '../data/calls.ts';
import { Confirm } from './dialog.tsx';
import { showToast } from './toasts.tsx';

const METHODS = {
  batch: 'batches.remove',
  channel: 'notices.removeChannel',
  queue: 'queues.remove',
  schedule: 'schedules.remove',
} as const;

interface Props {
  noun: keyof typeof METHODS;
  name: string;
  onRemoved?: () => void;
  onClose: () => void;
  /** What is deleted, and what is kept. */
  children: ReactNode;
}

export function ConfirmRemoval({ noun, name, onRemoved, onClose, children }: Props): ReactNode {
  const remove = useAction(METHODS[noun], {
    onSuccess() {
      showToast(`Removed the ${noun} ${name}.`);
      onClose();
      onRemoved?.();
    },
  });
  return (
    <Confirm
      destructive
      title={`Remove the ${noun} ${name}?`}
      verb={`Remove ${noun}`}
      action={remove}
      onConfirm={() => remove.mutate({ name })}
      onClose={onClose}
    >
      {children}
    </Confirm>
  );
}
