import { formatZonedTime, toIso, type Schedule, type ScheduleState } from '../../contract/index.ts';
import type { FinishedJob, QueueContext } from '../../queue/context.ts';
import type { JobChange } from '../../queue/events.ts';
import { RESULT } from '../../queue/job-state.ts';
import { dismissFailure, dismissFailuresOf } from '../../queue/store/failures.ts';
import { markWarned } from './history/store.ts';
import { requireSchedule, scheduleIdOf, selectSchedules } from './store.ts';

/** The failure of a schedule's latest occurrence. Its job may have been pruned, or be running again after a retry. */
export interface ScheduleFailure {
  schedule: string;
  scheduleState: ScheduleState;
  jobId: number;
  reason: string | null;
  tail: string | null;
  /** The occurrence, or the time of a Run now. */
  dueAt: number;
  failedAt: number;
  /** The batch whose pass failed. Null if the job itself did. */
  batch: string | null;
}

// A stored time in the future comes from a wrong clock, and would keep every later result out.
const RECORD = `
  INSERT INTO schedule_results (schedule_id, due_at, job_id, state, result, reason, tail, finished_at)
  SELECT :scheduleId, coalesce(scheduled_for, created_at), id, :state, :success, :reason, :tail, :finishedAt
  FROM jobs WHERE id = :id
  ON CONFLICT DO UPDATE SET due_at = excluded.due_at, job_id = excluded.job_id, state = excluded.state,
                            result = excluded.result, reason = excluded.reason, tail = excluded.tail,
                            finished_at = excluded.finished_at, dismissed = 0
  WHERE (excluded.due_at, excluded.job_id) >= (due_at, job_id) OR due_at > :now`;

// A backfill that succeeds behind a failure must not keep the schedule from becoming overdue.
const RECORD_SUCCESS = `
  UPDATE schedules SET last_success_at = :finishedAt WHERE id = :scheduleId AND NOT EXISTS (
    SELECT 1 FROM schedule_results WHERE schedule_id = :scheduleId AND state = 'failed' AND job_id < :id)`;

type Ending = Pick<JobChange, 'id' | 'state' | 'success' | 'reason' | 'tail' | 'finishedAt'>;

/** Keeps the result of the latest occurrence that has one. A job that is cancelled or skipped did no work, and changes nothing. */
export function recordResult({ catalog, now }: QueueContext, scheduleId: number, job: Ending): void {
  if ((job.state !== 'succeeded' && job.state !== 'failed') || job.success === 'skipped') return;
  const parameters = { ...job, scheduleId, now: now() };
  catalog.sql(RECORD).run(parameters);
  if (job.state === 'succeeded') catalog.sql(RECORD_SUCCESS).run(parameters);
}

/** Follows a success that has become a warning since its job ended. */
export function recordWarning({ catalog }: QueueContext, scheduleId: number, job: JobChange): void {
  const parameters = { ...job, scheduleId };
  const own = 'schedule_id = :scheduleId AND job_id = :id';
  // The pass that the job began may have failed.
  catalog
    .sql(
      `UPDATE schedule_results SET result = :success, reason = :reason WHERE ${own} AND state = 'succeeded'`,
    )
    .run(parameters);
  catalog
    .sql(`UPDATE firings SET result = :success WHERE ${own} AND occurrence = :scheduledFor`)
    .run(parameters);
  markWarned(catalog, scheduleId, job.id);
  catalog.mark('schedules');
}

type Warning = Pick<ScheduleFailure, 'jobId' | 'reason' | 'tail' | 'dueAt'> & { warnedAt: number };

const WARNING = `
  SELECT job_id AS jobId, reason, tail, due_at AS dueAt, finished_at AS warnedAt
  FROM schedule_results WHERE schedule_id = ? AND result = 'warning'`;

/** The warning with which a schedule's latest occurrence succeeded. */
export function findWarning({ catalog }: QueueContext, scheduleId: number): Schedule['warning'] {
  const row = catalog.sql<Warning>(WARNING).get(scheduleId);
  return row ? { ...row, dueAt: toIso(row.dueAt), warnedAt: toIso(row.warnedAt) } : null;
}

export function listWarnedSchedules({ catalog }: QueueContext): number[] {
  return catalog
    .sql<number>(`SELECT schedule_id FROM schedule_results WHERE result = 'warning'`)
    .pluck()
    .all();
}

const IS_OF_PASS = `EXISTS (SELECT 1 FROM jobs WHERE jobs.id = job_id AND kind = 'batch' AND jobs.state = 'succeeded')`;

const FAILURES = `
  SELECT name AS schedule, schedules.state AS scheduleState, job_id AS jobId, reason, tail, due_at AS dueAt,
         finished_at AS failedAt, iif(${IS_OF_PASS}, spec ->> 'batch', NULL) AS batch
  FROM schedule_results CROSS JOIN schedules ON id = schedule_id
  WHERE schedule_results.state = 'failed' AND dismissed = 0
    AND NOT EXISTS (SELECT 1 FROM jobs WHERE jobs.id = job_id AND jobs.dismissed)`;

/** The schedules whose latest occurrence failed and was not dismissed, paused ones included, the newest failure first. */
export function listFailingSchedules({ catalog }: QueueContext): ScheduleFailure[] {
  return catalog.sql<ScheduleFailure>(`${FAILURES} ORDER BY finished_at DESC, job_id DESC`).all();
}

export function findFailure({ catalog }: QueueContext, scheduleId: number): ScheduleFailure | undefined {
  return catalog.sql<ScheduleFailure>(`${FAILURES} AND schedule_id = ?`).get(scheduleId);
}

const SKIPPED_SINCE = `
  SELECT ${RESULT} = 'skipped' AS value FROM jobs LEFT JOIN runs ON runs.id = run_id WHERE jobs.id = (
    SELECT max(id) FROM jobs INDEXED BY jobs_by_schedule WHERE schedule = +? AND state = 'succeeded' AND id > +?)`;

/** Whether a run after this failed one was skipped, which leaves the failure standing. */
export const isSkippedSince = ({ catalog }: QueueContext, schedule: string, jobId: number): boolean =>
  catalog.number(SKIPPED_SINCE, schedule, jobId) === 1;

// A make-up that fails opens its missed range again, and is counted there. A later time of a backfill does not stand in
// for an earlier one, since the user asked for each. Nor does a second run that was cancelled.
const FAILED_BACKFILLS = `
  SELECT schedules.name AS schedule, count(DISTINCT own.occurrence) AS total, max(jobs.id) AS jobId
  FROM schedules CROSS JOIN schedule_results AS latest ON latest.schedule_id = schedules.id
  LEFT JOIN firings AS newest ON newest.schedule_id = schedules.id AND newest.occurrence = latest.due_at
  CROSS JOIN jobs INDEXED BY jobs_by_schedule ON schedule = schedules.name AND jobs.state = 'failed'
    AND jobs.id > iif(newest.backfilled, jobs_after, latest.job_id)
  CROSS JOIN firings AS own ON own.schedule_id = schedules.id AND own.occurrence = scheduled_for
    AND (own.job_id = jobs.id OR own.state = 'cancelled')
  WHERE NOT jobs.dismissed AND NOT own.made_up
    AND (jobs.id > latest.job_id OR (own.backfilled AND own.occurrence <> latest.due_at))`;

/** Failed runs for earlier times that the user asked for, and that no run at its own time has followed. */
export function listFailedBackfills({
  catalog,
}: QueueContext): { schedule: string; total: number; jobId: number }[] {
  const bySchedule = `${FAILED_BACKFILLS} GROUP BY schedules.id ORDER BY jobId DESC`;
  return catalog.sql<{ schedule: string; total: number; jobId: number }>(bySchedule).all();
}

/** Dismisses a schedule's present failure and its failed backfills. Returns false if it had neither. */
export function dismissScheduleFailure(context: QueueContext, name: string): boolean {
  const { catalog } = context;
  return catalog.transact(() => {
    const { id } = requireSchedule(context, name);
    const failure = findFailure(context, id);
    const backfills = catalog.sql<{ total: number }>(`${FAILED_BACKFILLS} AND schedules.id = ?`).get(id);
    if (failure) dismissFailure(context, failure.jobId);
    dismissFailuresOf(context, 'schedule', name);
    catalog.sql('UPDATE schedule_results SET dismissed = 1 WHERE schedule_id = ?').run(id);
    catalog.mark('schedules');
    return failure !== undefined || Boolean(backfills?.total);
  });
}

const DISMISS_PASSES = `
  UPDATE schedule_results SET dismissed = 1 WHERE state = 'failed' AND dismissed = 0 AND ${IS_OF_PASS}
    AND (SELECT spec ->> 'batch' FROM schedules WHERE id = schedule_id) = ?`;

/** Call when a batch's failures were dismissed or mended, since its schedules show those same failures. */
export function dismissFailedPasses({ catalog }: QueueContext, batch: string): void {
  if (catalog.sql(DISMISS_PASSES).run(batch).changes > 0) catalog.mark('schedules');
}

const SHOWN_FAILURE = `
  SELECT 1 AS value FROM schedules CROSS JOIN schedule_results ON schedule_id = id
  WHERE name = :schedule AND job_id = :id AND schedule_results.state = 'failed'`;

/** Whether this is the job of its schedule's latest failure, or of a failed backfill that asks for attention. */
export function isShownFailure({ catalog }: QueueContext, { id, schedule, state }: FinishedJob): boolean {
  if (schedule === null) return false;
  if (catalog.number(SHOWN_FAILURE, { id, schedule }) !== null) return true;
  if (state === 'succeeded') return false;
  const own = `${FAILED_BACKFILLS} AND schedules.name = :schedule AND jobs.id = :id`;
  return Boolean(catalog.sql<{ total: number }>(own).get({ id, schedule })?.total);
}

const HAS_LATER_FIRING = 'EXISTS (SELECT 1 FROM firings WHERE schedule_id = schedules.id AND occurrence > ?)';

/** The time that a job was due, if its schedule has fired for a later one, so that it is not taken for the latest run. */
export function describeEarlierTime(context: QueueContext, job: JobChange): string | undefined {
  if (job.scheduledFor === null) return undefined;
  const id = scheduleIdOf(context, job);
  const [schedule] = selectSchedules(context, `id = ? AND ${HAS_LATER_FIRING}`, id, job.scheduledFor);
  if (!schedule) return undefined;
  return formatZonedTime(job.scheduledFor, schedule.settings.tz ?? undefined);
}
