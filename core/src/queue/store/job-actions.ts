import type { JobState } from '../../contract/index.ts';
import type { QueueContext } from '../context.ts';
import { requireJob } from './job-reader.ts';
import { writeJournal } from './journal.ts';
import { DEFAULT_QUEUE, findQueue } from './queues.ts';

/** Ends a pending job, inside the caller's transaction. False when it is no longer pending. */
export function cancelPending(
  context: QueueContext,
  id: number,
  event: 'cancelled' | 'reaped',
  reason: string,
): boolean {
  const update = `UPDATE jobs SET state = 'cancelled', reason = ?, finished_at = ? WHERE id = ? AND state = 'pending'`;
  if (context.catalog.sql(update).run(reason, context.now(), id).changes === 0) return false;
  writeJournal(context, id, event, reason);
  const workflowId = context.catalog.number('SELECT workflow_id AS value FROM jobs WHERE id = ?', id);
  if (workflowId !== null)
    context.workflows.jobEnded({ jobId: id, workflowId, state: 'cancelled', reason, result: null });
  return true;
}

/** Stores the wish to cancel before anything is signalled, so that a crash cannot turn it into a rerun. */
export function markCancelling({ catalog }: QueueContext, jobId: number): number | null {
  catalog.mark('jobs');
  const update = `UPDATE runs SET cancelling = 1 WHERE job_id = ? AND ended_at IS NULL RETURNING id AS value`;
  return catalog.number(update, jobId);
}

const WAITING_SINCE = `coalesce(
  (SELECT max(at) FROM journal WHERE job_id = jobs.id AND last_run_id IS run_id AND event = 'requeued'),
  (SELECT ended_at FROM runs WHERE id = run_id), created_at)`;

const RELEASE = `
  UPDATE jobs SET run_at = :now, backoff_until = NULL
  WHERE state = 'pending' AND run_at > :now AND ${WAITING_SINCE} > :now
    AND (run_at <= ${WAITING_SINCE} OR attempts > 0 OR schedule IS NOT NULL)`;

/** After the clock was set back: a job that was ready by the wrong time is ready now. One given a start of its own keeps it. */
export function releaseStranded({ catalog, now, onReady }: QueueContext): void {
  if (catalog.sql(RELEASE).run({ now: now() }).changes === 0) return;
  catalog.mark('jobs');
  onReady(now());
}

const REQUEUE = `
  UPDATE jobs SET attempt_base = iif(state = 'pending', attempt_base, attempts), times_lost = 0,
                  state = 'pending', queue = :queue, reason = NULL, finished_at = NULL, backoff_until = NULL,
                  run_at = iif(state = 'pending', min(run_at, :now), :now)
  WHERE id = :id`;

/** Makes a job ready now, inside the caller's transaction. A finished one gets all its attempts again. */
export function requeue(context: QueueContext, id: number, from: readonly JobState[]): boolean {
  const job = requireJob(context, id);
  const now = context.now();
  if (!from.includes(job.state) || (job.state === 'pending' && job.runAt <= now)) return false;

  // Its workflow has moved on, and would not hear of another run.
  if (job.workflowId !== null && job.state !== 'pending') return false;

  const queue = findQueue(context, job.queue)?.name ?? DEFAULT_QUEUE;
  context.catalog.sql(REQUEUE).run({ id, queue, now });
  const note = queue === job.queue ? null : `Moved to queue "${queue}", as "${job.queue}" has been removed`;
  writeJournal(context, id, 'requeued', note);
  context.onReady(now);
  return true;
}
