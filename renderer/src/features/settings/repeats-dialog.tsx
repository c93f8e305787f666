import { describeRepeat, formatCount } from '@lull/core/internal/contract';
import type { SinceBackup } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { goTo } from '../../navigation/current-screen.ts';
import { inspect } from '../../navigation/inspected.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog, DialogFooter } from '../../ui/dialog.tsx';

function open({ jobId, workflowId, batch }: SinceBackup['repeats'][number]): void {
  if (workflowId !== null) goTo('Workflows', { workflowId });
  else if (batch !== null) goTo('Batches', { batch });
  else if (jobId !== null) inspect(jobId);
}

interface Props {
  since: SinceBackup;
  isResuming: boolean;
  onResume: () => void;
  onClose: () => void;
}

/** Names the work that a resume after a restore would do a second time. */
export function RepeatsDialog({
  since: { repeated, repeats },
  isResuming,
  onResume,
  onClose,
}: Props): ReactNode {
  return (
    <Dialog role="alertdialog" width="wide" title="This work would run again" onClose={onClose}>
      <p className="px-4 pb-3 text-muted">
        It has run since the backup was made. Open and cancel whatever must not run twice.
      </p>
      <ul
        aria-label="Work that would run again"
        className="mx-4 mb-4 divide-y overflow-y-auto rounded-md border"
      >
        {repeats.map((repeat, index) => (
          <li key={index} className="flex items-center gap-3 py-1 pr-1 pl-3">
            <span className="flex-1 wrap-anywhere">{describeRepeat(repeat)}</span>
            <Button
              small
              variant="quiet"
              aria-label={`Open ${repeat.name}`}
              onPress={() => {
                onClose();
                open(repeat);
              }}
            >
              Open
            </Button>
          </li>
        ))}
        {repeated > repeats.length && (
          <li className="px-3 py-1.5 text-muted">and {formatCount(repeated - repeats.length)} more</li>
        )}
      </ul>
      <DialogFooter>
        <Button onPress={onClose}>Go back</Button>
        <Button variant="primary" isPending={isResuming} onPress={onResume}>
          Resume all
        </Button>
      </DialogFooter>
    </Dialog>
  );
}
