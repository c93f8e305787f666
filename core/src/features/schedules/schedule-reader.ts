import {
  defaultRetryAfterMs,
  JOB_STATES,
  scheduleHealth,
  toIso,
  type JobResult,
  type JobSpec,
  type JobState,
  type Schedule,
  type ScheduleDetail,
} from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import { RESULT, SHOWN_STATE, storedStates } from '../../queue/job-state.ts';
import { ACTIVE_MS } from '../../queue/store/job-reader.ts';
import { judgePassOfJob } from '../batches/pass-reader.ts';
import { EMPTY_CALENDAR, startingAt, type Calendar } from './calendar/calendar.ts';
import { withInstants } from './calendar/merge.ts';
import { listSpaced } from './calendar/spaced.ts';
import { countUnfinishedJobs } from './firings.ts';
import { readTrend } from './history/trend.ts';
import { countExpected, countMadeUp } from './ledger-reader.ts';
import { findWait } from './long-waits.ts';
import { isOverdue } from './overdue.ts';
import { findFailure, findWarning } from './results.ts';
import { gapEndOf } from './since.ts';
import { overlapOf, policyOf, requireSchedule, type ScheduleRow } from './store.ts';
import { describeTimings, summarizeTimings, timingsOf, tryCalendarOf } from './timings/stored.ts';
import { warnAboutReplacing } from './replacing.ts';
import { warnAboutTimings } from './timings/warnings.ts';

const RECENT = `
  SELECT jobs.id AS jobId, kind = 'batch' AS isBatch, ${SHOWN_STATE} AS state, ${RESULT} AS result, scheduled_for AS scheduledFor,
         created_at AS createdAt, iif(finished_at IS NULL, NULL, ${ACTIVE_MS}) AS tookMs
  FROM jobs LEFT JOIN runs ON runs.id = run_id
  WHERE jobs.id IN (
    SELECT id FROM jobs INDEXED BY jobs_by_schedule
    WHERE schedule = +? AND state IN (SELECT value FROM json_each('${storedStates(JOB_STATES)}')) AND id > +?
    ORDER BY id DESC LIMIT 12)
  ORDER BY jobs.id DESC`;

const REPEATS = `SELECT ? ->> 'payload' ->> '$.definition.repeatAfterMs' AS value`;
const NEVER_ENDS =
  'Its workflow repeats by itself, so what one occurrence starts never ends. Take "repeat" out of the file.';

export function presentSchedule(context: QueueContext, row: ScheduleRow): Schedule {
  const { id, name, state, lastError, errorCount, source, queue, zone, fired, missed, settings } = row;
  const recent = context.catalog
    .sql<{
      jobId: number;
      isBatch: number;
      state: JobState;
      result: JobResult | null;
      scheduledFor: number | null;
      createdAt: number;
      tookMs: number | null;
    }>(RECENT)
    .all(name, row.jobsAfter);
  const failure = findFailure(context, id);
  const [warning, overdue] = [findWarning(context, id), isOverdue(context, id)];
  const gapEnd = gapEndOf(row, context.now());
  const retried = timingsOf(row).find(({ since }) => since?.from === 'success')?.since;
  return {
    id,
    name,
    cron: row.expression,
    state,
    health: scheduleHealth({ state, lastError, overdue, failure, warning }),
    lastError,
    errorCount,
    source,
    queue,
    zone,
    fired,
    missed,
    madeUp: countMadeUp(context, id),
    expected: countExpected(context, id),
    failure: failure
      ? {
          jobId: failure.jobId,
          reason: failure.reason,
          tail: failure.tail,
          dueAt: toIso(failure.dueAt),
          failedAt: toIso(failure.failedAt),
        }
      : null,
    warning,
    or: settings.or ?? [],
    timing: describeTimings(row),
    timings: summarizeTimings(row),
    minGapMs: settings.minGapMs ?? null,
    gapEndsAt: gapEnd > context.now() ? toIso(gapEnd) : null,
    retryAfterMs: retried ? (settings.retryAfterMs ?? defaultRetryAfterMs(retried.everyMs)) : null,
    nextAt: toIso(nextRunAt(row, context.now())),
    lastFiredAt: toIso(row.lastFiredAt),
    lastSuccessAt: toIso(row.lastSuccessAt),
    overdue,
    waiting: findWait(context, row),
    runs: row.summary,
    tz: settings.tz ?? null,
    ...policyOf(settings),
    overlap: overlapOf(context, row),
    jitterMs: settings.jitterMs ?? null,
    alertAfterMs: settings.alertAfterMs ?? null,
    alertFailures: settings.alertFailures ?? 1,
    ...readTrend(context.catalog, id),
    recent: recent.map(({ isBatch, ...job }) => ({
      ...job,
      pass: isBatch ? judgePassOfJob(context, job.jobId) : null,
      scheduledFor: toIso(job.scheduledFor),
      createdAt: toIso(job.createdAt),
    })),
  };
}

/** The next time of its calendars, passing over those that a least gap rules out. */
function nextOnCalendar(row: ScheduleRow, now: number): number | null {
  const gapEnd = gapEndOf(row, now);
  if (row.nextAt === null || Math.max(row.nextAt, now) >= gapEnd) return row.nextAt;
  return tryCalendarOf(row)?.next(gapEnd - 1) ?? row.nextAt;
}

const sinceAtOf = ({ state, sinceAt }: ScheduleRow): number[] =>
  state === 'active' && sinceAt !== null ? [sinceAt] : [];

/** When it is next due to run, which may have passed. Null if that is not known. */
export function nextRunAt(row: ScheduleRow, now: number): number | null {
  const at = Math.min(nextOnCalendar(row, now) ?? Infinity, ...sinceAtOf(row));
  return at === Infinity ? null : at;
}

/** The occurrences that are still to run, as far as they are known. Null when the schedule has no next time. */
export function calendarAhead(row: ScheduleRow, now: number): Calendar | null {
  const [first, since] = [nextOnCalendar(row, now), sinceAtOf(row)];
  if (first === null && since.length === 0) return null;
  return withInstants(
    first === null ? EMPTY_CALENDAR : startingAt(first, tryCalendarOf(row) ?? undefined),
    since,
  );
}

export function readSchedule(context: QueueContext, name: string): ScheduleDetail {
  const row = requireSchedule(context, name);
  const ahead = calendarAhead(row, context.now());
  return {
    ...presentSchedule(context, row),
    job: row.spec === null ? null : (JSON.parse(row.spec) as JobSpec),
    settings: row.settings,
    jobsAfterId: row.jobsAfter,
    unfinishedJobs: countUnfinishedJobs(context, row),
    upcoming: ahead
      ? listSpaced(ahead, row.settings.minGapMs, { from: context.now() + 1, limit: 5 }).map((at) => toIso(at))
      : [],
    warnings: [
      ...warnAboutTimings(row),
      ...(context.catalog.number(REPEATS, row.job) ? [NEVER_ENDS] : []),
      ...warnAboutReplacing(row),
    ],
  };
}
