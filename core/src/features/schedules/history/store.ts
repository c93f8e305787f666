import type { Catalog } from '../../../catalog/catalog.ts';
import { LIMITS, type PastDay, type PastRun } from '../../../contract/index.ts';

export interface RunRow extends Omit<PastRun, 'endedAt' | 'unusual'> {
  endedAt: number;
}

const ADD_RUN = `
  INSERT INTO schedule_runs (schedule_id, number, job_id, run_id, ended_at, result, measured, duration_ms, cpu_ms, peak_bytes)
  VALUES (:scheduleId, :number, :jobId, :runId, :endedAt, :result, :measured, :durationMs, :cpuMs, :peakBytes)`;

const ADD_TO_DAY = `
  INSERT INTO schedule_days (schedule_id, day, last_number, succeeded, failed, longest_ms,
                             duration_sum, duration_count, cpu_sum, cpu_count, peak_sum, peak_count)
  VALUES (:scheduleId, :day, :number, :result <> 'failed', :result = 'failed', :durationMs,
          coalesce(:durationMs, 0), :durationMs NOT NULL, coalesce(:cpuMs, 0), :cpuMs NOT NULL,
          coalesce(:peakBytes, 0), :peakBytes NOT NULL)
  ON CONFLICT DO UPDATE SET last_number = :number,
    succeeded = succeeded + excluded.succeeded, failed = failed + excluded.failed,
    longest_ms = coalesce(max(longest_ms, excluded.longest_ms), longest_ms, excluded.longest_ms),
    duration_sum = duration_sum + excluded.duration_sum, duration_count = duration_count + excluded.duration_count,
    cpu_sum = cpu_sum + excluded.cpu_sum, cpu_count = cpu_count + excluded.cpu_count,
    peak_sum = peak_sum + excluded.peak_sum, peak_count = peak_count + excluded.peak_count
  RETURNING succeeded + failed AS value`;

// By count and in the order of writing, so that a wrong clock neither empties the history nor keeps a day in it for good.
const DROP_OLD_DAYS = `
  DELETE FROM schedule_days WHERE schedule_id = :scheduleId AND last_number <= (
    SELECT last_number FROM schedule_days WHERE schedule_id = :scheduleId
    ORDER BY last_number DESC LIMIT 1 OFFSET ${LIMITS.historyDays})`;

const LAST_NUMBER = 'SELECT max(number) AS value FROM schedule_runs WHERE schedule_id = ?';
const NO_FIGURES = { durationMs: null, cpuMs: null, peakBytes: null };

/** Adds a run to the latest and to its day, and drops what no longer fits. Call it inside a transaction. */
export function addRun(catalog: Catalog, scheduleId: number, run: RunRow, day: string): void {
  const number = (catalog.number(LAST_NUMBER, scheduleId) ?? 0) + 1;
  const row = { ...run, scheduleId, number, day };
  catalog.sql(ADD_RUN).run(row);
  catalog
    .sql('DELETE FROM schedule_runs WHERE schedule_id = ? AND number <= ?')
    .run(scheduleId, number - LIMITS.historyRuns);
  const runsOfDay = catalog.number(ADD_TO_DAY, run.result === 'failed' ? { ...row, ...NO_FIGURES } : row);
  if (runsOfDay === 1) catalog.sql(DROP_OLD_DAYS).run({ scheduleId });
  catalog.mark('schedules');
}

export function markWarned(catalog: Catalog, scheduleId: number, jobId: number): void {
  const update = `UPDATE schedule_runs SET result = 'warning' WHERE schedule_id = ? AND job_id = ? AND result = 'ok'`;
  catalog.sql(update).run(scheduleId, jobId);
}

export function hasRunOfJob(catalog: Catalog, scheduleId: number, jobId: number): boolean {
  const select = 'SELECT 1 AS value FROM schedule_runs WHERE schedule_id = ? AND job_id = ?';
  return catalog.number(select, scheduleId, jobId) !== null;
}

/** Changes whenever the schedule's latest run does. Undefined while it has none. */
export function readVersion(catalog: Catalog, scheduleId: number): string | undefined {
  const select =
    'SELECT number || result FROM schedule_runs WHERE schedule_id = ? ORDER BY number DESC LIMIT 1';
  return catalog.sql<string>(select).pluck().get(scheduleId);
}

const RUNS = `
  SELECT job_id AS jobId, run_id AS runId, ended_at AS endedAt, result, measured, duration_ms AS durationMs,
         cpu_ms AS cpuMs, peak_bytes AS peakBytes
  FROM schedule_runs WHERE schedule_id = ? ORDER BY number DESC`;

/** Newest first. */
export function selectRuns(catalog: Catalog, scheduleId: number): RunRow[] {
  return catalog.sql<RunRow>(RUNS).all(scheduleId);
}

const DAYS = `
  SELECT day, succeeded, failed, longest_ms AS longestMs, round(duration_sum / duration_count) AS durationMs,
         round(cpu_sum / cpu_count) AS cpuMs, round(peak_sum / peak_count) AS peakBytes
  FROM schedule_days WHERE schedule_id = ?`;

/** Newest first. */
export function selectDays(catalog: Catalog, scheduleId: number): PastDay[] {
  return catalog.sql<PastDay>(`${DAYS} ORDER BY last_number DESC`).all(scheduleId);
}

/** The latest days that have a duration, newest first. */
export function selectMeasuredDays(catalog: Catalog, scheduleId: number, limit: number): PastDay[] {
  const select = `${DAYS} AND duration_count > 0 ORDER BY last_number DESC LIMIT ?`;
  return catalog.sql<PastDay>(select).all(scheduleId, limit);
}
