import {
  formatCount,
  formatDuration,
  toIso,
  type JobState,
  type TimelineLane,
  type TimelineMark,
} from '../../contract/index.ts';
import { SHOWN_STATE } from '../../queue/job-state.ts';
import type { Calendar } from '../schedules/calendar/calendar.ts';
import type { ScheduleContext } from '../schedules/context.ts';
import { calendarOfMiss, selectMisses } from '../schedules/ledger.ts';
import { calendarAhead } from '../schedules/schedule-reader.ts';
import type { ScheduleRow } from '../schedules/store.ts';
import { describeTiming } from '../schedules/timings/stored.ts';

interface View {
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
  state: JobState;
  jobId: number;
  lateAt: number | null;
}

// With a single max() among the aggregates, SQLite takes the bare columns from the row that has it.
const inBuckets = (runs: string): string => `
  SELECT at, count(*) AS count, sum(state = 'failed') AS failed, state, jobId, lateAt,
         max(CASE state WHEN 'failed' THEN 4 WHEN 'running' THEN 3 WHEN 'pending' THEN 2 ELSE lateAt IS NOT NULL END)
  FROM (${runs}) GROUP BY at / CAST(:bucketMs AS INTEGER) ORDER BY at`;

const FIRED = inBuckets(`
  SELECT occurrence AS at, state, job_id AS jobId, iif(started_at - occurrence > :lateMs, started_at, NULL) AS lateAt
  FROM firings WHERE schedule_id = :id AND occurrence BETWEEN :from AND :now`);

const MANUAL = inBuckets(`
  SELECT created_at AS at, ${SHOWN_STATE} AS state, id AS jobId, NULL AS lateAt FROM jobs INDEXED BY jobs_run_by_hand
  WHERE schedule = :name AND scheduled_for IS NULL AND created_at BETWEEN :from AND :now`);

const NO_DETAIL = { state: null, jobId: null, lateAt: null, missId: null };

function* countByBucket(
  calendar: Calendar,
  from: number,
  to: number,
  bucketMs: number,
): Generator<{ at: number; count: number }> {
  for (let at = calendar.next(from - 1); at !== null && at <= to;) {
    const bucketEnd = Math.min((Math.floor(at / bucketMs) + 1) * bucketMs - 1, to);
    yield { at, count: calendar.count(at, bucketEnd) };
    at = calendar.next(bucketEnd);
  }
}

function missedMarks(
  context: ScheduleContext,
  scheduleId: number,
  { from, now, bucketMs }: View,
): TimelineMark[] {
  const buckets = new Map<number, TimelineMark>();
  for (const miss of selectMisses(context, 'schedule_id = ? AND last >= ? ORDER BY last', scheduleId, from)) {
    const to = Math.min(miss.last, now);
    for (const { at, count } of countByBucket(calendarOfMiss(miss), from, to, bucketMs)) {
      const key = Math.floor(at / bucketMs);
      const mark = buckets.get(key) ?? {
        ...NO_DETAIL,
        type: 'missed',
        at: toIso(at),
        count: 0,
        missId: miss.id,
      };
      buckets.set(key, { ...mark, count: mark.count + count });
    }
  }
  return [...buckets.values()];
}

function laneNote(
  { catalog }: ScheduleContext,
  row: ScheduleRow,
  runs: RunBucket[],
  failed: number,
  missed: number,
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
  if (missed > 0) return { tone: 'warning', text: `${formatCount(missed)} missed` };
  const lateMs = Math.max(0, ...runs.map(({ at, lateAt }) => (lateAt ?? at) - at));
  if (lateMs > 0) return { tone: 'plain', text: `ran ${formatDuration(lateMs).split(' ')[0]} late` };
  return row.state === 'paused' ? { tone: 'plain', text: 'paused' } : null;
}

export function readLane(context: ScheduleContext, row: ScheduleRow, view: View): TimelineLane {
  const { id, name, state } = row;
  const parameters = { ...view, id, name, lateMs: context.graceMs + (row.settings.jitterMs ?? 0) };
  const [fired = [], manual = []] = [FIRED, MANUAL].map((query) =>
    context.catalog.sql<RunBucket>(query).all(parameters),
  );
  const toMarks = (type: TimelineMark['type'], buckets: RunBucket[]): TimelineMark[] =>
    buckets.map((run) => ({
      type,
      at: toIso(run.at),
      count: run.count,
      state: run.state,
      jobId: run.jobId,
      lateAt: toIso(run.lateAt),
      missId: null,
    }));

  const misses = missedMarks(context, id, view);
  const ahead = calendarAhead(row);
  const upcoming = [...(ahead ? countByBucket(ahead, view.now + 1, view.to, view.bucketMs) : [])].map(
    ({ at, count }): TimelineMark => ({ ...NO_DETAIL, type: 'upcoming', at: toIso(at), count }),
  );

  const runs = [...fired, ...manual];
  const failed = runs.reduce((sum, run) => sum + run.failed, 0);
  const missed = misses.reduce((sum, mark) => sum + mark.count, 0);
  const marks = [...misses, ...toMarks('run', fired), ...toMarks('manual', manual), ...upcoming];
  return {
    id,
    schedule: name,
    state,
    timing: describeTiming(row.expression),
    marks: marks.sort((a, b) => Date.parse(a.at) - Date.parse(b.at)),
    ran: runs.reduce((sum, run) => sum + run.count, 0),
    failed,
    missed,
    note: laneNote(context, row, runs, failed, missed),
  };
}
