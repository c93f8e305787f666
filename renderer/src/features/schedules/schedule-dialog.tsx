import type { ReactNode } from 'react';
import { useAction } from '../../data/calls.ts';
import { goTo, useCurrentScreen } from '../../navigation/current-screen.ts';
import { Confirm } from '../../ui/dialog.tsx';
import { useSharedState } from '../../ui/shared-state.ts';
import { showToast } from '../../ui/toasts.tsx';
import { BackfillDialog } from './backfill-dialog.tsx';
import { EditScheduleDialog, NewScheduleDialog, RepeatBatchDialog } from './editor-dialogs.tsx';
import { ImportDialog } from './import-dialog.tsx';
import { scheduleDialog } from './opened-dialog.ts';

const close = (): void => scheduleDialog.set(null);

function RemoveSchedule({ name }: { name: string }): ReactNode {
  const { target } = useCurrentScreen();
  const remove = useAction('schedules.remove', {
    onSuccess() {
      showToast(`Removed the schedule ${name}.`);
      close();
      if (target.schedule === name) goTo('Schedules');
    },
  });
  return (
    <Confirm
      destructive
      title={`Remove the schedule ${name}?`}
      verb="Remove schedule"
      action={remove}
      onConfirm={() => remove.mutate({ name })}
      onClose={close}
    >
      It will not run again, and its record of missed runs is deleted. Its jobs stay under Queues.
    </Confirm>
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
    case 'backfill':
      return <BackfillDialog name={dialog.name} onClose={close} />;
    case 'remove':
      return <RemoveSchedule name={dialog.name} />;
  }
}
