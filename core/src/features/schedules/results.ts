import type { QueueContext } from '../../queue/context.ts';
import type { JobChange } from '../../queue/events.ts';
import type { ScheduleState } from '../../contract/index.ts';

/** The failure of a schedule's latest occurrence. Its job may have been pruned, or be running again after a retry. */
export interface ScheduleFailure {
  schedule: string;
  scheduleState: ScheduleState;
  jobId: number;
  reason: string | null;
  /** The occurrence, or the time of a Run now. */
  dueAt: number;
  failedAt: number;
}

// A stored time in the future comes from a wrong clock, and would keep every later result out.
const RECORD = `
  INSERT INTO schedule_results (schedule_id, due_at, job_id, state, reason, finished_at)
  SELECT :scheduleId, coalesce(scheduled_for, created_at), id, :state, :reason, :finishedAt FROM jobs WHERE id = :id
  ON CONFLICT DO UPDATE SET due_at = excluded.due_at, job_id = excluded.job_id, state = excluded.state,
                            reason = excluded.reason, finished_at = excluded.finished_at
  WHERE (excluded.due_at, excluded.job_id) >= (due_at, job_id) OR due_at > :now`;

// A backfill that succeeds behind a failure must not keep the schedule from becoming overdue.
const RECORD_SUCCESS = `
  UPDATE schedules SET last_success_at = :finishedAt WHERE id = :scheduleId AND NOT EXISTS (
    SELECT 1 FROM schedule_results WHERE schedule_id = :scheduleId AND state = 'failed' AND job_id < :id)`;

/** Keeps the result of the latest occurrence that has one. A job that is cancelled changes nothing. */
export function recordResult({ catalog, now }: QueueContext, scheduleId: number, job: JobChange): void {
  if (job.state !== 'succeeded' && job.state !== 'failed') return;
  const parameters = { ...job, scheduleId, now: now() };
  catalog.sql(RECORD).run(parameters);
  if (job.state === 'succeeded') catalog.sql(RECORD_SUCCESS).run(parameters);
}

const FAILURES = `
  SELECT name AS schedule, schedules.state AS scheduleState, job_id AS jobId, reason, due_at AS dueAt,
         finished_at AS failedAt
  FROM schedule_results CROSS JOIN schedules ON id = schedule_id WHERE schedule_results.state = 'failed'`;

/** The schedules whose latest occurrence failed, paused ones included, the newest failure first. */
export function listFailingSchedules({ catalog }: QueueContext): ScheduleFailure[] {
  return catalog.sql<ScheduleFailure>(`${FAILURES} ORDER BY finished_at DESC, job_id DESC`).all();
}
