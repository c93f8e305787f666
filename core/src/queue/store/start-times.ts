import type { QueueContext } from '../context.ts';
import { writeJournal } from './journal.ts';

/** SQL for a row of `journal`: the job was told to start at that moment. */
const MADE_READY = `event IN ('requeued', 'readied', 'forced') AND NOT during_run`;

const WAITING_SINCE = `coalesce(
  (SELECT max(at) FROM journal WHERE job_id = jobs.id AND last_run_id IS run_id AND ${MADE_READY}),
  (SELECT ended_at FROM runs WHERE id = run_id), created_at)`;

const RESET_START_TIMES = `
  UPDATE jobs SET run_at = :now, backoff_until = NULL
  WHERE state = 'pending' AND run_at > :now AND ${WAITING_SINCE} > :now
    AND (run_at <= ${WAITING_SINCE} OR attempts > 0 OR schedule IS NOT NULL)`;

/**
 * Call after the clock was set back. Jobs that were queued by the wrong clock become ready now. A job that was given a
 * start time keeps it.
 */
export function resetFutureStartTimes({ catalog, now, onReady }: QueueContext): void {
  if (catalog.sql(RESET_START_TIMES).run({ now: now() }).changes === 0) return;
  catalog.mark('jobs');
  onReady(now());
}

const SET_START = `
  UPDATE jobs SET run_at = :runAt, backoff_until = NULL, created_at = min(created_at, :now) WHERE id = :id`;
const BRING_TO_NOW = `UPDATE journal SET at = :now WHERE job_id = :id AND at > :now AND ${MADE_READY}`;

/** Sets when a pending job may start, which ends its wait to retry. */
export function setStartTime(context: QueueContext, id: number, runAt: number): void {
  const now = context.now();
  // Its times that lie ahead become now, or resetFutureStartTimes could reset the new start.
  context.catalog.sql(SET_START).run({ id, runAt, now });
  context.catalog.sql(BRING_TO_NOW).run({ id, now });
  context.catalog.mark('jobs');
  context.onReady(runAt);
}

const READY_BY_ITS_START = `SELECT 1 AS value FROM jobs WHERE id = ? AND run_at <= ? AND run_at > ${WAITING_SINCE}`;

/**
 * Call after a pending job was asked to start at this time. If that is now, the journal says so: should the clock be
 * ahead, the job's start would otherwise pass for a time that was chosen, and be kept when the clock is corrected.
 */
export function noteStartsNow(context: QueueContext, id: number, asked: number): void {
  const now = context.now();
  if (asked <= now && context.catalog.number(READY_BY_ITS_START, id, now) !== null)
    writeJournal(context, id, 'readied', null);
}
