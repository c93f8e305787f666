import { tryOr, type JournalEvent } from '../../contract/index.ts';
import type { QueueContext, Wait } from '../context.ts';
import { PAUSED_BY_USER } from '../marks.ts';
import { writeJournal } from '../store/journal.ts';
import type { ActiveRun, PauseCause } from './active-run.ts';

/** A full disk, which `free:` is there to meet, must not keep this run or the next from being paused. */
function record(context: QueueContext, jobId: number, event: JournalEvent, note: string | null): void {
  tryOr(() => context.catalog.transact(() => writeJournal(context, jobId, event, note)), undefined);
  context.catalog.mark('jobs');
}

/** Stops a run's processes for one cause. Returns false if they cannot be stopped, as those of a request cannot. */
export function pauseRun(
  context: QueueContext,
  run: ActiveRun,
  cause: PauseCause,
  { wait, note }: { wait: Wait; note: string },
): boolean {
  const { runId, jobId } = run.claim;
  if (run.stoppingFor !== null) return false;
  if (!run.paused && !run.registration.keptRuns?.setPaused(runId, true)) return false;
  const before = run.pauses.get(cause);
  run.pauses.set(cause, wait);
  if (!before) record(context, jobId, 'paused', note);
  else if (before.words !== wait.words) context.catalog.mark('jobs');
  return true;
}

/** The job's journal and gate hold this pause already. It lasts while no engine is running. */
export function pauseForUser(context: QueueContext, run: ActiveRun): void {
  if (run.stoppingFor !== null || !run.registration.keptRuns?.setPaused(run.claim.runId, true, true)) return;
  run.pauses.set('user', PAUSED_BY_USER);
  context.catalog.mark('jobs');
}

/** Ends the pause for one cause. The run's processes continue once no cause is left. */
export function continueRun(
  context: QueueContext,
  run: ActiveRun,
  cause: PauseCause,
  note: string | null = null,
): void {
  const { runId, jobId } = run.claim;
  if (!run.pauses.delete(cause)) return;
  if (!run.paused || cause === 'user') run.registration.keptRuns?.setPaused(runId, run.paused);
  // The user's own action is in the journal already.
  if (run.paused || cause === 'user') return context.catalog.mark('jobs');
  record(context, jobId, 'continued', note);
}

/** Call when a run may have begun to end. Its keeper continues its processes, or they could not act on TERM. */
export function noteStopping(context: QueueContext, run: ActiveRun): void {
  if (run.stoppingFor === null) return;
  if (!run.paused) return context.catalog.mark('jobs');
  run.pauses.clear();
  record(context, run.claim.jobId, 'continued', `To be stopped: ${run.stoppingFor}`);
}
