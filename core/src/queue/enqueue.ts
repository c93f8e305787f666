import type { QueueContext } from './context.ts';
import { toJobRow, type JobOptions, type NewJobRow } from './job-row.ts';
import { merge, type Enqueued } from './merge.ts';
import { DEFAULT_QUEUE, requireQueue } from './queues.ts';
import type { Task } from './task.ts';

const INSERT = `
  INSERT INTO jobs (queue, kind, name, priority, payload, dedup_key, subject, subject_place, attempt_limit,
                    backoff_ms, fail_on_crash, gate, schedule, scheduled_for, batch, workflow_id, run_at, created_at)
  VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`;

/** Adds a job with no merging, inside the caller's transaction. */
export function insertJob(context: QueueContext, row: NewJobRow): number {
  const { queue, kind, name, priority, payload, key, subject, subjectPlace } = row;
  const { attemptLimit, backoffMs, failOnCrash, gate, schedule, scheduledFor, runAt } = row;
  const { lastInsertRowid } = context.catalog
    .sql(INSERT)
    .run(
      [queue, kind, name, priority, payload, key, subject, subjectPlace],
      [
        attemptLimit,
        backoffMs,
        failOnCrash,
        gate,
        schedule,
        scheduledFor,
        row.batch,
        row.workflowId,
        runAt,
        context.now(),
      ],
    );
  context.catalog.mark('jobs');
  context.onReady(runAt);
  return Number(lastInsertRowid);
}

function addOrMerge<P, C>(
  context: QueueContext,
  task: Task<P, C>,
  payload: P,
  options: JobOptions,
): Enqueued {
  const row = toJobRow(task, payload, options, context.now());
  const merged = merge(context, task, { payload, options, row });
  if (merged) context.onReady(row.runAt);
  return merged ?? { id: insertJob(context, row), merged: null };
}

function inQueue<Result>(context: QueueContext, options: JobOptions, add: () => Result): Result {
  return context.catalog.transact(() => {
    requireQueue(context, options.queue ?? DEFAULT_QUEUE);
    return add();
  });
}

export function enqueue<P, C>(
  context: QueueContext,
  task: Task<P, C>,
  payload: P,
  options: JobOptions = {},
): Enqueued {
  return inQueue(context, options, () => addOrMerge(context, task, payload, options));
}

/** Adds all of them in one transaction, or none. */
export function enqueueMany<P, C>(
  context: QueueContext,
  task: Task<P, C>,
  payloads: Iterable<P>,
  options: JobOptions = {},
): Enqueued[] {
  return inQueue(context, options, () =>
    Array.from(payloads, (payload) => addOrMerge(context, task, payload, options)),
  );
}
