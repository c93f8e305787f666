import type { QueueContext } from '../context.ts';
import { describeReplacedRun } from '../settlement.ts';
import { cancelPending, markCancelling } from './job-actions.ts';
import { requireJob } from './job-reader.ts';

/**
 * Cancels a schedule's unfinished job in favour of its next one, inside the caller's transaction. The new job's turn
 * keeps it from starting before the old run has ended.
 */
export function replaceScheduledJob(context: QueueContext, id: number, newId: number): void {
  const { catalog } = context;
  const { state, cancelling, runId, runAt, reason } = requireJob(context, id);
  if (state === 'running' && cancelling) return;
  catalog.sql('UPDATE jobs SET replaced_by = ? WHERE id = ?').run(newId, id);
  if (state === 'running') {
    const open = markCancelling(context, id);
    if (open !== null) catalog.afterCommit(() => context.abortRun(open));
    return;
  }
  // Otherwise each new job would go to the back of a busy queue, and none would ever start.
  if (runId === null) {
    catalog.sql('UPDATE jobs SET run_at = min(run_at, ?) WHERE id = ?').run(runAt, newId);
    context.onReady(runAt);
  }
  const earlier = state === 'pending' && reason ? `. Before that: ${reason}` : '';
  const when = state === 'pending' ? 'waited' : 'ran';
  cancelPending(context, id, 'cancelled', `${describeReplacedRun(newId, when)}${earlier}`);
}

const REPLACEMENT = `
  SELECT replaced_by AS value FROM jobs WHERE id = ? AND state = 'cancelled' AND schedule IS NOT NULL`;

/** The next job of its schedule, if this one was cancelled for that. */
export const findScheduledReplacement = ({ catalog }: QueueContext, id: number): number | null =>
  catalog.number(REPLACEMENT, id);
