import { decode, encodeCarry } from '../codec.ts';
import type { QueueContext } from '../context.ts';
import { toJobRow, type JobOptions, type NewJobRow } from '../job-row.ts';
import { keepMarks } from '../marks.ts';
import { readGate } from './job-marks.ts';
import { readJournal, writeJournal } from './journal.ts';
import { noteStartsNow, setStartTime } from './start-times.ts';
import type { PendingJob, Task } from '../task.ts';

export interface Enqueued {
  id: number;
  /** What happened to the pending job with the same key. Null if a new job was added. With `skipped`, the job may be running. */
  merged: 'kept' | 'replaced' | 'combined' | 'skipped' | null;
}

export const SAME_KEY = `
  SELECT id, payload, carry, (SELECT count(*) FROM runs WHERE job_id = jobs.id) AS runCount
  FROM jobs INDEXED BY jobs_by_key
  WHERE state = 'pending' AND kind = ? AND dedup_key = ? AND id > ? ORDER BY id LIMIT 1`;

const REWRITE = `
  UPDATE jobs SET queue = :queue, name = :name, payload = :payload, carry = :carry, subject = :subject,
                  subject_place = :subjectPlace, attempt_limit = :attemptLimit, backoff_ms = :backoffMs,
                  fail_on_crash = :failOnCrash, gate = :gate, priority = min(priority, :priority),
                  run_at = max(min(run_at, :runAt), coalesce(backoff_until, 0)),
                  -- Or resetFutureStartTimes could reset the new start after the clock was set back.
                  created_at = min(created_at, :now)
  WHERE id = :id`;

const STARTED_WITH_KEY = `
  SELECT min(id) AS value FROM jobs INDEXED BY jobs_by_state
  WHERE state IN ('running', 'delegated') AND kind = ? AND dedup_key = ?`;

function skipFor(context: QueueContext, id: number): Enqueued {
  writeJournal(context, id, 'merged', 'A newer job with its key was skipped');
  return { id, merged: 'skipped' };
}

function rewrite(context: QueueContext, id: number, row: NewJobRow, carry: string | null): void {
  const gate = keepMarks(readGate(context, id), row.gate);
  context.catalog.sql(REWRITE).run({ ...row, gate, id, carry, now: context.now() });
}

function oldestReadable<P, C>(context: QueueContext, task: Task<P, C>, key: string): PendingJob<P, C> | null {
  const find = context.catalog.sql<{ id: number; payload: string; carry: string | null; runCount: number }>(
    SAME_KEY,
  );
  for (let row = find.get(task.kind, key, 0); row; row = find.get(task.kind, key, row.id)) {
    const decoded = decode(task, row);
    if ('unreadable' in decoded) continue;
    const { id, runCount } = row;
    return {
      id,
      runCount,
      ...decoded,
      get journal() {
        return readJournal(context, id);
      },
    };
  }
  return null;
}

/**
 * Merges a new job into a pending one with its key, inside the caller's transaction. Returns null if it must be added.
 */
export function merge<P, C>(
  context: QueueContext,
  task: Task<P, C>,
  incoming: { payload: P; options: JobOptions; row: NewJobRow },
): Enqueued | null {
  const { payload, options, row } = incoming;
  const pending = row.key === null ? null : oldestReadable(context, task, row.key);
  if (options.merge === 'skip') {
    const unfinished = pending?.id ?? context.catalog.number(STARTED_WITH_KEY, task.kind, row.key);
    return unfinished === null ? null : skipFor(context, unfinished);
  }
  if (!pending) return null;

  const { id } = pending;
  const decision = options.merge
    ? { type: options.merge }
    : (task.merge?.(pending, payload) ?? { type: 'replace' });
  switch (decision.type) {
    case 'independent':
      return null;
    case 'keep':
      writeJournal(context, id, 'merged', 'Kept in place of a newer job with its key');
      return { id, merged: 'kept' };
    case 'replace':
    case 'debounce':
      rewrite(context, id, row, null);
      // The new payload is different work, so earlier failures must not count against its attempts.
      context.catalog.sql('UPDATE jobs SET attempt_base = attempts, times_lost = 0 WHERE id = ?').run(id);
      if (decision.type === 'debounce') setStartTime(context, id, row.runAt);
      writeJournal(context, id, 'merged', 'Replaced by a newer job with its key');
      noteStartsNow(context, id, row.runAt);
      return { id, merged: 'replaced' };
    case 'with': {
      const carry = decision.carry === undefined ? null : encodeCarry(task, decision.carry);
      rewrite(context, id, toJobRow(task, decision.payload, options, context.now()), carry);
      writeJournal(context, id, 'merged', 'Combined with a newer job with its key');
      noteStartsNow(context, id, row.runAt);
      return { id, merged: 'combined' };
    }
  }
}
