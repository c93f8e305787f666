import type { QueueContext } from '../../queue/context.ts';
import type { QueueRow } from '../../queue/queue-row.ts';
import type { ActiveRun } from '../../queue/run/active-run.ts';
import { writeJournal } from '../../queue/store/journal.ts';
import { noteYield } from './idle-drains.ts';
import type { Hold } from './permit.ts';

function setPaused(run: ActiveRun, paused: boolean): boolean {
  const { keptRuns } = run.registration;
  if (!keptRuns?.setPaused(run.claim.runId, paused)) return false;
  run.paused = paused;
  return true;
}

/**
 * Has a run give the machine back, or take it again. Only a process can be paused or safely ended, so a request
 * finishes. The signal goes before the write, since a full disk must not keep the machine from its owner.
 */
export function applyYield(context: QueueContext, run: ActiveRun, queue: QueueRow, hold: Hold | null): void {
  const { jobId } = run.claim;
  if (run.aborted) return;
  if (run.paused && (!hold || queue.onReturn !== 'pause')) {
    setPaused(run, false);
    context.catalog.transact(() => writeJournal(context, jobId, 'continued', null));
  }
  if (!hold || run.paused || queue.onReturn === 'finish' || !run.registration.kept) return;

  if (queue.onReturn === 'interrupt') run.abort('interrupted');
  else if (!setPaused(run, true)) return;
  context.catalog.transact(() => {
    noteYield(context, queue.name);
    if (run.paused)
      writeJournal(
        context,
        jobId,
        'paused',
        hold.type === 'in-use' ? 'The machine is in use' : `Waiting for ${hold.words}`,
      );
  });
}
