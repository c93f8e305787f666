import type { QueueContext } from '../context.ts';
import { emitJobChanged, jobEnded, waitingJobCancelled } from '../events.ts';
import type { StoredState } from '../job-state.ts';
import { NO_MARKS } from '../marks.ts';
import type { Ending } from '../outcome.ts';
import { DEFAULT_QUEUE } from '../queue-row.ts';
import { forgetCancel } from './dependency-cancels.ts';
import { resetGate, updateDependents } from './dependents.ts';
import { clearMarks } from './job-marks.ts';
import { requireJob } from './job-reader.ts';
import { writeJournal } from './journal.ts';
import { findQueue } from './queues.ts';
import { updateDefinition } from './redefine.ts';

/** Cancels a pending or delegated job, inside the caller's transaction. Returns false in any other state. */
export function cancelPending(
  context: QueueContext,
  id: number,
  event: 'cancelled' | 'reaped',
  reason: string,
): boolean {
  const update = `
    UPDATE jobs SET state = 'cancelled', reason = ?, finished_at = ? WHERE id = ? AND state IN ('pending', 'delegated')`;
  if (context.catalog.sql(update).run(reason, context.now(), id).changes === 0) return false;
  writeJournal(context, id, event, reason);
  emitJobChanged(context, id);
  context.catalog.emit(waitingJobCancelled, { id });
  updateDependents(context, id);
  return true;
}

/** Records the cancel before any process is signalled, so that a crash cannot turn it into a rerun. */
export function markCancelling({ catalog }: QueueContext, jobId: number): number | null {
  catalog.mark('jobs');
  const update = `UPDATE runs SET cancelling = 1 WHERE job_id = ? AND ended_at IS NULL RETURNING id AS value`;
  return catalog.number(update, jobId);
}

const REQUEUE = `
  UPDATE jobs SET attempt_base = iif(state = 'pending', attempt_base, attempts), times_lost = 0, dismissed = 0,
                  state = 'pending', queue = :queue, reason = NULL, finished_at = NULL, backoff_until = NULL,
                  run_at = iif(state = 'pending', min(run_at, :now), :now)
  WHERE id = :id`;

/**
 * Makes a job ready now, inside the caller's transaction. A finished one gets all its attempts again. `removedQueue` is
 * its queue if that no longer exists.
 */
export function requeue(
  context: QueueContext,
  id: number,
  from: readonly StoredState[],
  skipRemovedQueue: boolean,
): { requeued: boolean; removedQueue: string | null } {
  const skipped = { requeued: false, removedQueue: null };
  const job = requireJob(context, id);
  const now = context.now();
  if (!from.includes(job.state) || (job.state === 'pending' && job.runAt <= now)) return skipped;

  // The step's workflow has moved on, and would ignore another run.
  if (job.workflowId !== null && job.state !== 'pending') return skipped;

  if (job.state !== 'pending') clearMarks(context, job, NO_MARKS);
  updateDefinition(context, id);
  const { queue: wanted } = requireJob(context, id);
  const removedQueue = findQueue(context, wanted) ? null : wanted;
  if (removedQueue !== null && skipRemovedQueue) return { requeued: false, removedQueue };
  context.catalog.sql(REQUEUE).run({ id, queue: removedQueue === null ? wanted : DEFAULT_QUEUE, now });
  const note = removedQueue && `Moved to queue "${DEFAULT_QUEUE}", as "${removedQueue}" has been removed`;
  writeJournal(context, id, 'requeued', note);
  if (job.state !== 'pending') {
    forgetCancel(context, id);
    resetGate(context, id);
    updateDependents(context, id);
  }
  emitJobChanged(context, id);
  context.onReady(now);
  return { requeued: true, removedQueue };
}

export function setJobWorkflow({ catalog }: QueueContext, id: number, workflowId: number): void {
  catalog.sql('UPDATE jobs SET workflow_id = ? WHERE id = ?').run(workflowId, id);
}

export function setJobBatch({ catalog }: QueueContext, id: number, batch: string): void {
  catalog.sql('UPDATE jobs SET batch = ? WHERE id = ?').run(batch, id);
}

/** Ends the job that started a workflow, or makes it `delegated` again when the workflow is retried. */
export function setDelegatedState(
  context: QueueContext,
  id: number,
  state: Exclude<StoredState, 'pending' | 'running'>,
  reason: string | null,
  success?: Ending['success'],
): void {
  const finishedAt = state === 'delegated' ? null : context.now();
  const update =
    'UPDATE jobs SET state = :state, reason = :reason, finished_at = :finishedAt, dismissed = 0, result = :result WHERE id = :id AND state <> :state';
  if (
    context.catalog.sql(update).run({ state, reason, finishedAt, id, result: success ?? null }).changes > 0
  ) {
    emitJobChanged(context, id);
    updateDependents(context, id);
    if (state !== 'delegated')
      context.catalog.emit(jobEnded, { id, result: state === 'succeeded' ? (success ?? 'ok') : state });
  }
  context.catalog.mark('jobs');
}
