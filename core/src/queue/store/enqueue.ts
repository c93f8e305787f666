import { encodePayload } from '../codec.ts';
import type { QueueContext } from '../context.ts';
import { toJobRow, type JobOptions, type NewJobRow } from '../job-row.ts';
import { requireAwaitedJobs, setDependencies } from './dependencies.ts';
import { writeJournal } from './journal.ts';
import { merge, type Enqueued } from './merge.ts';
import { requireQueue } from './queues.ts';
import type { Task } from '../task.ts';

const ROWS_AT_ONCE = 500;

const INTO = `
  INSERT INTO jobs (queue, kind, name, priority, dedup_key, subject, subject_place, attempt_limit, backoff_ms,
                    fail_on_crash, gate, schedule, scheduled_for, batch, workflow_id, run_at, created_at, payload)`;
const INSERT_ONE = `${INTO} VALUES (${'?, '.repeat(17)}?)`;
const INSERT_EACH = `${INTO} SELECT ${'?, '.repeat(17)}value FROM json_each(?)`;

/** Returns the id of the last job inserted. */
function insert(context: QueueContext, statement: string, row: NewJobRow, payload: string): number {
  const { queue, kind, name, priority, key, subject, subjectPlace, attemptLimit, backoffMs } = row;
  const { failOnCrash, gate, schedule, scheduledFor, batch, workflowId, runAt } = row;
  // prettier-ignore
  const { lastInsertRowid } = context.catalog.sql(statement).run(
    queue, kind, name, priority, key, subject, subjectPlace, attemptLimit, backoffMs,
    failOnCrash, gate, schedule, scheduledFor, batch, workflowId, runAt, context.now(), payload,
  );
  context.catalog.mark('jobs');
  context.onReady(runAt);
  return Number(lastInsertRowid);
}

/** Adds a job with no merging, inside the caller's transaction. */
export function insertJob(context: QueueContext, row: NewJobRow): number {
  return insert(context, INSERT_ONE, row, row.payload);
}

/** Adds jobs that differ only in their payloads, many in each statement. */
function insertAlike<P, C>(
  context: QueueContext,
  task: Task<P, C>,
  payloads: P[],
  options: JobOptions,
): Enqueued[] {
  const added: Enqueued[] = [];
  for (let from = 0; from < payloads.length; from += ROWS_AT_ONCE) {
    const row = toJobRow(task, payloads[from] as P, options, context.now());
    const encoded = payloads
      .slice(from, from + ROWS_AT_ONCE)
      .map((payload) => encodePayload(task, payload)[0]);
    const last = insert(context, INSERT_EACH, row, JSON.stringify(encoded));
    for (let id = last - encoded.length + 1; id <= last; id += 1) added.push({ id, merged: null });
  }
  return added;
}

const hasAfter = ({ after, afterEnd }: JobOptions): boolean => after !== undefined || afterEnd !== undefined;

const START = 'SELECT run_at AS value FROM jobs WHERE id = ?';

function addOrMerge<P, C>(
  context: QueueContext,
  task: Task<P, C>,
  payload: P,
  options: JobOptions,
): Enqueued {
  const row = toJobRow(task, payload, options, context.now());
  const merged = merge(context, task, { payload, options, row });
  // The pending job keeps an earlier start, and may now be in a queue that is free to run it.
  if (merged) context.onReady(context.catalog.number(START, merged.id) ?? row.runAt);
  if (!merged && hasAfter(options)) requireAwaitedJobs(context, options);
  const added = merged ?? { id: insertJob(context, row), merged: null };
  const isNewWork = !merged || merged.merged === 'replaced' || merged.merged === 'combined';
  if (options.paused && isNewWork) writeJournal(context, added.id, 'paused', 'From the start');
  // A job that replaces another waits for what the new one names, and no longer for what the old one did.
  if (merged ? isNewWork : hasAfter(options)) setDependencies(context, added.id, options);
  return added;
}

function inQueue<Result>(context: QueueContext, options: JobOptions, add: () => Result): Result {
  return context.catalog.transact(() => {
    // The default queue cannot be removed.
    if (options.queue !== undefined) requireQueue(context, options.queue);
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
  const alike =
    !task.key &&
    !task.name &&
    !task.subject &&
    options.key === undefined &&
    !options.paused &&
    !hasAfter(options);
  return inQueue(context, options, () =>
    alike
      ? insertAlike(context, task, [...payloads], options)
      : Array.from(payloads, (payload) => addOrMerge(context, task, payload, options)),
  );
}
