import {
  formatCount,
  formatDuration,
  plural,
  toIso,
  UNFINISHED_STATES,
  type JobResult,
  type JobState,
  type TimelineLane,
  type TimelineMark,
} from '../../contract/index.ts';
import { RESULT, SHOWN_STATE, storedStates } from '../../queue/job-state.ts';
import { EMPTY_CALENDAR, type Calendar } from '../schedules/calendar/calendar.ts';
import { withInstants } from '../schedules/calendar/merge.ts';
import { listSpaced } from '../schedules/calendar/spaced.ts';
import { zoneFor, type ScheduleContext } from '../schedules/context.ts';
import { UNDONE } from '../schedules/firings.ts';
import { calendarOfMiss, selectMisses } from '../schedules/ledger.ts';
import { calendarAhead, nextRunAt } from '../schedules/schedule-reader.ts';
import type { ScheduleRow } from '../schedules/store.ts';
import { describeTimings, summarizeTimings } from '../schedules/timings/stored.ts';

export interface View {
  from: number;
  now: number;
  to: number;
  /** Buckets are counted from the epoch and not from the view's start, so that marks do not move as time passes. */
  bucketMs: number;
}

interface RunBucket {
  at: number;
  count: number;
  failed: number;
  cancelled: number;
  warned: number;
  skipped: number;
  state: JobState;
  result: JobResult | null;
  jobId: number;
  lateAt: number | null;
  /** For a run that was due before the span, where it lies within it. */
  shownAt: number | null;
}

// With a single max() among the aggregates, SQLite takes the bare columns from the row that has it.
const inBuckets = (runs: string): string => `
  SELECT at, count(*) AS count, sum(state = 'failed') AS failed, sum(state = 'cancelled') AS cancelled,
         sum(result IS 'warning') AS warned, sum(result IS 'skipped') AS skipped,
         state, result, jobId, lateAt, shownAt,
         max(CASE coalesce(result, state) WHEN 'failed' THEN 6 WHEN 'running' THEN 5 WHEN 'pending' THEN 4
                  WHEN 'warning' THEN 3 WHEN 'cancelled' THEN 2 WHEN 'skipped' THEN -1 ELSE lateAt IS NOT NULL END)
  FROM (${runs}) GROUP BY coalesce(shownAt, at) / CAST(:bucketMs AS INTEGER), shownAt IS NULL ORDER BY at`;

const FIRING = `
  occurrence AS at, firings.state, iif(firings.state = 'succeeded', coalesce(firings.result, 'ok'), NULL) AS result,
  job_id AS jobId, iif(started_at - occurrence > :lateMs, started_at, NULL) AS lateAt`;
const FIRING_SHOWN_AT = `min(iif(started_at >= :from, started_at, coalesce(firings.finished_at, :from)), :now)`;
const UNFINISHED = `(SELECT value FROM json_each('${storedStates(UNFINISHED_STATES)}'))`;

// The second and third parts are the runs that were due before the span, and ended within it or have not ended.
const FIRED = inBuckets(`
  SELECT ${FIRING}, NULL AS shownAt FROM firings WHERE schedule_id = :id AND occurrence BETWEEN :from AND :now
  UNION ALL
  SELECT ${FIRING}, ${FIRING_SHOWN_AT} FROM firings INDEXED BY firings_by_end
  WHERE schedule_id = :id AND finished_at >= :from AND occurrence < :from
  UNION ALL
  SELECT ${FIRING}, ${FIRING_SHOWN_AT} FROM jobs INDEXED BY jobs_by_schedule
  CROSS JOIN firings ON schedule_id = :id AND occurrence = scheduled_for AND job_id = jobs.id
  WHERE schedule = :name AND jobs.state IN ${UNFINISHED} AND scheduled_for < :from`);

const MANUAL = inBuckets(`
  SELECT created_at AS at, ${SHOWN_STATE} AS state, ${RESULT} AS result, id AS jobId, NULL AS lateAt,
         iif(created_at < :from, min(coalesce(finished_at, :from), :now), NULL) AS shownAt
  FROM jobs INDEXED BY jobs_run_by_hand
  WHERE schedule = :name AND scheduled_for IS NULL AND id > :jobsAfter AND created_at <= :now
    AND (created_at >= :from OR coalesce(finished_at, :from) >= :from)`);

const MADE_UP = `
  SELECT count(*) AS value FROM firings WHERE schedule_id = ? AND occurrence BETWEEN ? AND ? AND made_up AND NOT ${UNDONE}`;

const NO_DETAIL = {
  state: null,
  result: null,
  jobId: null,
  lateAt: null,
  shownAt: null,
  missId: null,
  reason: null,
  expected: false,
};

function* countByBucket(
  calendar: Calendar,
  from: number,
  to: number,
  bucketMs: number,
): Generator<{ at: number; to: number; count: number }> {
  for (let at = calendar.next(from - 1); at !== null && at <= to;) {
    const bucketEnd = Math.min((Math.floor(at / bucketMs) + 1) * bucketMs - 1, to);
    yield { at, to: bucketEnd, count: calendar.count(at, bucketEnd) };
    at = calendar.next(bucketEnd);
  }
}

function missedMarks(
  context: ScheduleContext,
  scheduleId: number,
  { from, now, bucketMs }: View,
): { marks: TimelineMark[]; expected: number } {
  const buckets = new Map<number, TimelineMark>();
  let expected = 0;
  for (const miss of selectMisses(context, 'schedule_id = ? AND last >= ? ORDER BY last', scheduleId, from)) {
    const to = Math.min(miss.last, now);
    for (const { at, ...bucket } of countByBucket(calendarOfMiss(miss), from, to, bucketMs)) {
      const madeUp = miss.madeUp > 0 ? context.catalog.number(MADE_UP, scheduleId, at, bucket.to) : 0;
      const count = bucket.count - (madeUp ?? 0);
      if (count <= 0) continue;
      const key = Math.floor(at / bucketMs);
      const own: TimelineMark = {
        ...NO_DETAIL,
        type: 'missed',
        at: toIso(at),
        count,
        missId: miss.id,
        reason: miss.reason,
        expected: miss.expected === 1,
      };
      if (own.expected) expected += count;
      const earlier = buckets.get(key);
      const shown = !earlier || (earlier.expected && !own.expected) ? own : earlier;
      buckets.set(key, { ...shown, count: count + (earlier?.count ?? 0) });
    }
  }
  return { marks: [...buckets.values()], expected };
}

type Totals = Pick<TimelineLane, 'ran' | 'failed' | 'warned' | 'skipped' | 'missed' | 'expected'>;

function laneNote(
  { catalog }: ScheduleContext,
  row: ScheduleRow,
  runs: RunBucket[],
  { failed, warned, skipped, missed, expected }: Totals,
): TimelineLane['note'] {
  if (row.state === 'broken') return { tone: 'danger', text: 'broken' };
  const lastFailure = runs.findLast((run) => run.state === 'failed');
  if (lastFailure) {
    const exit = 'SELECT exit_code AS value FROM runs WHERE job_id = ? ORDER BY id DESC LIMIT 1';
    const code = catalog.number(exit, lastFailure.jobId);
    return {
      tone: 'danger',
      text: failed > 1 ? `${formatCount(failed)} failed` : code === null ? 'failed' : `failed, exit ${code}`,
    };
  }
  if (missed > expected) return { tone: 'warning', text: `${formatCount(missed - expected)} missed` };
  if (warned > 0) return { tone: 'warning', text: plural(warned, 'warning') };
  const cancelled = runs.reduce((sum, run) => sum + run.cancelled, 0);
  if (cancelled > 0) return { tone: 'plain', text: `${formatCount(cancelled)} cancelled` };
  if (skipped > 0) return { tone: 'plain', text: `${formatCount(skipped)} skipped` };
  const lateMs = Math.max(0, ...runs.map(({ at, lateAt }) => (lateAt ?? at) - at));
  if (lateMs > 0) return { tone: 'plain', text: `ran ${formatDuration(lateMs).split(' ')[0]} late` };
  return row.state === 'paused' ? { tone: 'plain', text: 'paused' } : null;
}

/** Past this many, the marks of a lane run together whether or not a least gap thins them. */
const MOST_SPACED = 500;

function runsAhead(row: ScheduleRow, { now, to }: View): Calendar | null {
  const ahead = calendarAhead(row, now);
  if (!ahead || !row.settings.minGapMs) return ahead;
  const times = listSpaced(ahead, row.settings.minGapMs, { from: now + 1, to, limit: MOST_SPACED });
  return times.length < MOST_SPACED ? withInstants(EMPTY_CALENDAR, times) : ahead;
}

export function readLane(context: ScheduleContext, row: ScheduleRow, view: View): TimelineLane {
  const { id, name, state, jobsAfter } = row;
  const parameters = { ...view, id, name, jobsAfter, lateMs: context.graceMs + (row.settings.jitterMs ?? 0) };
  const [fired = [], manual = []] = [FIRED, MANUAL].map((query) =>
    context.catalog.sql<RunBucket>(query).all(parameters),
  );
  const toMarks = (type: TimelineMark['type'], buckets: RunBucket[]): TimelineMark[] =>
    buckets.map((run) => ({
      ...NO_DETAIL,
      type,
      at: toIso(run.at),
      count: run.count,
      state: run.state,
      result: run.result,
      jobId: run.jobId,
      lateAt: toIso(run.lateAt),
      shownAt: toIso(run.shownAt),
    }));

  const { marks: misses, expected } = missedMarks(context, id, view);
  const ahead = runsAhead(row, view);
  const upcoming = [...(ahead ? countByBucket(ahead, view.now + 1, view.to, view.bucketMs) : [])].map(
    ({ at, count }): TimelineMark => ({ ...NO_DETAIL, type: 'upcoming', at: toIso(at), count }),
  );

  const runs = [...fired, ...manual];
  const sumOf = (key: 'count' | 'failed' | 'warned' | 'skipped'): number =>
    runs.reduce((sum, run) => sum + run[key], 0);
  const totals = {
    ran: sumOf('count'),
    failed: sumOf('failed'),
    warned: sumOf('warned'),
    skipped: sumOf('skipped'),
    missed: misses.reduce((sum, mark) => sum + mark.count, 0),
    expected,
  };
  const marks = [...misses, ...toMarks('run', fired), ...toMarks('manual', manual), ...upcoming];
  return {
    id,
    schedule: name,
    state,
    timing: describeTimings(row),
    timings: summarizeTimings(row),
    zone: zoneFor(context, row.settings),
    nextAt: toIso(nextRunAt(row, view.now)),
    marks: marks.sort((a, b) => Date.parse(a.at) - Date.parse(b.at)),
    ...totals,
    note: laneNote(context, row, runs, totals),
  };
}
