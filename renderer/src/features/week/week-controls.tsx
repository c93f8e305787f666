import { describeRecorded } from '@lull/core/internal/contract';
import type { WeekHistory } from '@lull/core/internal/contract';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { useAction, useRead } from '../../data/calls.ts';
import { Button } from '../../ui/button.tsx';
import { Confirm } from '../../ui/dialog.tsx';
import { Checkbox } from '../../ui/fields.tsx';
import { showErrorToast, showToast } from '../../ui/toasts.tsx';

function ConfirmErase({ history, onClose }: { history: WeekHistory; onClose: () => void }): ReactNode {
  const erase = useAction('week.erase', {
    onSuccess() {
      showToast("Erased the record of this machine's week.");
      onClose();
    },
  });
  return (
    <Confirm
      destructive
      title="Erase the record of this machine's week?"
      verb={history.recordedMs > 0 ? `Erase ${describeRecorded(history.recordedMs)}` : 'Erase'}
      action={erase}
      onConfirm={() => erase.mutate({})}
      onClose={onClose}
    >
      Schedules cannot be rehearsed until {describeRecorded(history.neededMs)} are recorded again.{' '}
      {history.recording ? 'Recording goes on from now.' : 'Recording stays off.'} The times at which Lull ran
      are still kept to explain missed runs, and earlier backups keep their copy of the record.
    </Confirm>
  );
}

/** Turns the record off and on, and erases it. */
export function WeekControls(): ReactNode {
  const history = useRead('week.get', {}).data?.history;
  const change = useAction('settings.set', { onError: showErrorToast });
  const [isErasing, setErasing] = useState(false);
  if (!history) return null;
  return (
    <div className="flex items-center gap-4">
      <div>
        <Checkbox
          label="Keep recording"
          value={history.recording}
          onChange={(recordWeek) => change.mutate({ recordWeek })}
        />
      </div>
      <Button onPress={() => setErasing(true)}>Erase…</Button>
      {isErasing && <ConfirmErase history={history} onClose={() => setErasing(false)} />}
    </div>
  );
}
