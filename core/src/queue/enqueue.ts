import type { QueueContext } from './context.ts';
import { toJobRow, type JobOptions } from './job-row.ts';
import { merge, type Enqueued } from './merge.ts';
import { DEFAULT_QUEUE, requireQueue } from './queues.ts';
import type { Task } from './task.ts';

const INSERT = `
  INSERT INTO jobs (queue, kind, name, priority, payload, dedup_key, subject, subject_place, attempt_limit,
                    backoff_ms, fail_on_crash, created_at, run_at)
  VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`;

function addOrMerge<P, C>(
  context: QueueContext,
  task: Task<P, C>,
  payload: P,
  options: JobOptions,
): Enqueued {
  const now = context.now();
  const row = toJobRow(task, payload, options, now);
  context.onReady(row.runAt);
  const merged = merge(context, task, { payload, options, row });
  if (merged) return merged;

  const { queue, kind, name, priority, key, subject, subjectPlace, attemptLimit, backoffMs, failOnCrash } =
    row;
  const { lastInsertRowid } = context.catalog
    .sql(INSERT)
    // prettier-ignore
    .run(
      queue,
      kind,
      name,
      priority,
      row.payload,
      key,
      subject,
      subjectPlace,
      attemptLimit,
      backoffMs,
      failOnCrash,
      now,
      row.runAt,
    );
  return { id: Number(lastInsertRowid), merged: null };
}

function inQueue<Result>(context: QueueContext, options: JobOptions, add: () => Result): Result {
  return context.catalog.transact(() => {
    requireQueue(context, options.queue ?? DEFAULT_QUEUE);
    context.catalog.mark('jobs');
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
