import type { ReactNode } from 'react';
import { readField } from '../../navigation/address-field.ts';
import { SCHEDULE_FIELD } from '../../navigation/common-fields.ts';
import { goTo } from '../../navigation/current-screen.ts';
import { ConfirmRemoval } from '../../ui/confirm-removal.tsx';
import { useSharedState } from '../../ui/shared-state.ts';
import { BackfillDialog } from './backfill-dialog.tsx';
import { EditScheduleDialog, NewScheduleDialog, RepeatBatchDialog } from './editor-dialogs.tsx';
import { ImportDialog } from './import-dialog.tsx';
import { scheduleDialog } from './opened-dialog.ts';
import { RenameDialog } from './rename-dialog.tsx';

const close = (): void => scheduleDialog.set(null);

function RemoveSchedule({ name }: { name: string }): ReactNode {
  const leavePage = (): void => {
    if (readField(SCHEDULE_FIELD) === name) goTo('Schedules', {}, 'replace');
  };
  return (
    <ConfirmRemoval noun="schedule" name={name} onRemoved={leavePage} onClose={close}>
      It will not run again, and its history and its record of missed runs are deleted. Its jobs stay under
      Queues, and any that are waiting will still run.
    </ConfirmRemoval>
  );
}

/** Whichever dialog about a schedule is open. */
export function ScheduleDialog(): ReactNode {
  const dialog = useSharedState(scheduleDialog);
  switch (dialog?.type) {
    case undefined:
      return null;
    case 'new':
      return <NewScheduleDialog onClose={close} />;
    case 'repeat':
      return <RepeatBatchDialog batch={dialog.name} onClose={close} />;
    case 'import':
      return <ImportDialog onClose={close} />;
    case 'edit':
      return <EditScheduleDialog name={dialog.name} onClose={close} />;
    case 'rename':
      return <RenameDialog name={dialog.name} onClose={close} />;
    case 'backfill':
      return <BackfillDialog name={dialog.name} onClose={close} />;
    case 'remove':
      return <RemoveSchedule name={dialog.name} />;
  }
}
