import type { Queue } from '@lull/core/internal/contract';
import { History, Pause, Pencil, Play, Trash2 } from 'lucide-react';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { ConfirmRemoval } from '../../ui/confirm-removal.tsx';
import { ActionMenu } from '../../ui/menu.tsx';
import { useToastedAction } from '../../ui/toasts.tsx';
import { IdleDrainsDialog } from '../idle/idle-drains-dialog.tsx';

export function QueueMenu({ queue, onEdit }: { queue: Queue; onEdit: () => void }): ReactNode {
  const { name, paused } = queue;
  const [dialog, setDialog] = useState<'drains' | 'remove' | null>(null);
  const toggle = useToastedAction(paused ? 'queues.resume' : 'queues.pause');
  const close = (): void => setDialog(null);
  return (
    <>
      <ActionMenu
        name={name}
        actions={[
          {
            label: paused ? 'Resume' : 'Pause',
            icon: paused ? Play : Pause,
            run: () => toggle.mutate({ name }),
          },
          { label: 'Edit…', icon: Pencil, run: onEdit },
          ...(queue.when === 'idle'
            ? [{ label: 'Past idle drains…', icon: History, run: () => setDialog('drains') }]
            : []),
          { label: 'Remove…', icon: Trash2, run: () => setDialog('remove') },
        ]}
      />
      {dialog === 'drains' && <IdleDrainsDialog queue={name} onClose={close} />}
      {dialog === 'remove' && (
        <ConfirmRemoval noun="queue" name={name} onClose={close}>
          Its settings are deleted. Its finished jobs stay under All queues.
        </ConfirmRemoval>
      )}
    </>
  );
}
