import { formatTime } from '@lull/core/internal/contract';
import type { Backup } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { useAction } from '../../data/calls.ts';
import { goTo } from '../../navigation/current-screen.ts';
import { Confirm } from '../../ui/dialog.tsx';
import { showToast } from '../../ui/toasts.tsx';
import { chosenDamage } from '../system/damage.ts';
import { FileDialog } from './file-dialog.tsx';

export type RestoreSource = Backup | 'file' | 'nothing';

const SET_ASIDE =
  'Running jobs are interrupted, and the current catalog is set aside in the data folder, not deleted.';
const RESTORING = `Jobs, schedules and history go back to what the backup holds. ${SET_ASIDE} Queues and schedules stay paused until you resume them, so that no work is repeated unexpectedly.`;

export function RestoreDialog({
  source,
  onClose,
}: {
  source: RestoreSource;
  onClose: () => void;
}): ReactNode {
  const restore = useAction('backups.restore', {
    onSuccess({ file, setAside }) {
      onClose();
      chosenDamage.set(null);
      // The item on screen may not exist in the restored catalog.
      goTo('Overview');
      const done = file === null ? 'Started afresh.' : 'Restored the backup.';
      showToast(setAside === null ? done : `${done} The earlier catalog is in ${setAside}`);
    },
  });
  const common = { destructive: true, action: restore, onClose };

  if (source === 'file')
    return (
      <FileDialog
        {...common}
        title="Restore from a file"
        kind="file"
        verb="Restore"
        onSubmit={(file) => restore.mutate({ file })}
      >
        {RESTORING}
      </FileDialog>
    );
  if (source === 'nothing')
    return (
      <Confirm
        {...common}
        title="Start afresh?"
        verb="Start afresh"
        onConfirm={() => restore.mutate({ file: null })}
      >
        Lull starts with no jobs, schedules or history. {SET_ASIDE} You can still restore a backup later.
      </Confirm>
    );
  return (
    <Confirm
      {...common}
      title={`Restore the backup of ${formatTime(source.at)}?`}
      verb="Restore"
      onConfirm={() => restore.mutate({ file: source.file })}
    >
      {RESTORING}
    </Confirm>
  );
}
