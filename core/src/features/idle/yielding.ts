import type { QueueContext } from '../../queue/context.ts';
import type { QueueRow } from '../../queue/queue-row.ts';
import type { ActiveRun } from '../../queue/run/active-run.ts';
import { writeJournal } from '../../queue/store/journal.ts';
import { countYield } from './idle-drains.ts';
import type { Hold } from './holds.ts';

function setPaused(run: ActiveRun, paused: boolean): boolean {
  const { keptRuns } = run.registration;
  if (!keptRuns?.setPaused(run.claim.runId, paused)) return false;
  run.paused = paused;
  return true;
}

/**
 * Pauses or interrupts a run while its queue has a hold, and continues it afterwards. Only a command can be paused or
 * safely ended, so an HTTP request is left to finish. The signal is sent before the catalog is written, so that a full
 * disk cannot keep a job running after the user has returned.
 */
export function applyYield(context: QueueContext, run: ActiveRun, queue: QueueRow, hold: Hold | null): void {
  const { jobId } = run.claim;
  if (run.aborted || run.isFlushing) return;
  if (run.paused && (!hold || queue.onReturn !== 'pause')) {
    setPaused(run, false);
    context.catalog.transact(() => writeJournal(context, jobId, 'continued', null));
  }
  if (!hold || run.paused || queue.onReturn === 'finish' || !run.registration.kept) return;

  if (queue.onReturn === 'interrupt') run.abort('interrupted');
  else if (!setPaused(run, true)) return;
  context.catalog.transact(() => {
    countYield(context, queue.name);
    const reason = hold.type === 'in-use' ? 'The machine is in use' : `Waiting for ${hold.words}`;
    if (run.paused) writeJournal(context, jobId, 'paused', reason);
  });
}
