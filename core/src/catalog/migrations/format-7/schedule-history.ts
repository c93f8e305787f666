import type { Database } from 'better-sqlite3';

export const SCHEDULE_HISTORY = `
  -- The figures of a schedule's latest jobs. "number" counts them as they end, so a wrong clock cannot reorder them.
  CREATE TABLE schedule_runs (
    schedule_id INTEGER NOT NULL REFERENCES schedules ON DELETE CASCADE,
    number      INTEGER NOT NULL,
    -- No foreign key: the figures outlast the job.
    job_id      INTEGER NOT NULL,
    run_id      INTEGER,
    ended_at    INTEGER NOT NULL,
    result      TEXT NOT NULL CHECK (result IN ('ok', 'warning', 'failed')),
    measured    TEXT NOT NULL CHECK (measured IN ('run', 'pass', 'workflow')),
    duration_ms INTEGER,
    cpu_ms      INTEGER,
    peak_bytes  INTEGER,
    PRIMARY KEY (schedule_id, number)
  ) STRICT, WITHOUT ROWID;

  -- A day is a date in the schedule's zone. Its figures are of the successes, each with how many were measured.
  CREATE TABLE schedule_days (
    schedule_id    INTEGER NOT NULL REFERENCES schedules ON DELETE CASCADE,
    day            TEXT NOT NULL,
    last_number    INTEGER NOT NULL,
    succeeded      INTEGER NOT NULL,
    failed         INTEGER NOT NULL,
    longest_ms     INTEGER,
    duration_sum   REAL NOT NULL,
    duration_count INTEGER NOT NULL,
    cpu_sum        REAL NOT NULL,
    cpu_count      INTEGER NOT NULL,
    peak_sum       REAL NOT NULL,
    peak_count     INTEGER NOT NULL,
    PRIMARY KEY (schedule_id, day)
  ) STRICT, WITHOUT ROWID;`;

// A job that repeats a batch went as its pass did. Where the pass is open or no longer kept, the job is left out.
const PASS_RESULT = `CASE
  WHEN pass.ended_at IS NULL THEN NULL
  WHEN pass.failed + pass.refused > 0 OR pass.stopped = 'unreadable' THEN 'failed'
  WHEN pass.cancelled > 0 OR pass.stopped = 'cancelled' THEN NULL
  WHEN pass.warned + pass.left_out > 0 THEN 'warning'
  WHEN pass.skipped > 0 AND pass.ok = 0 THEN NULL
  ELSE coalesce(jobs.result, 'ok') END`;

const SEED = `
  WITH ended AS (
    SELECT schedules.id AS schedule_id, jobs.id AS job_id, run_id, started_at, cpu_ms, peak_bytes,
           coalesce(pass.ended_at, finished_at) AS ended_at,
           CASE WHEN jobs.state = 'failed' THEN 'failed' WHEN kind = 'batch' THEN ${PASS_RESULT}
                ELSE coalesce(jobs.result, 'ok') END AS result,
           CASE kind WHEN 'batch' THEN 'pass' WHEN 'workflow' THEN 'workflow' ELSE 'run' END AS measured,
           coalesce(active_ms, iif(outcome IN ('lost', 'unstarted'), NULL, max(0, runs.ended_at - started_at))) AS active_ms
    FROM schedules
    JOIN jobs ON jobs.schedule = schedules.name AND jobs.id > jobs_after
    LEFT JOIN runs ON runs.id = run_id
    LEFT JOIN batch_pass_jobs AS joined ON joined.job_id = jobs.id AND jobs.state = 'succeeded'
    LEFT JOIN batch_passes AS pass ON pass.id = joined.pass_id
    WHERE finished_at IS NOT NULL AND (jobs.state = 'failed' OR (jobs.state = 'succeeded' AND jobs.result IS NOT 'skipped')))
  INSERT INTO schedule_runs
  SELECT schedule_id, row_number() OVER (PARTITION BY schedule_id ORDER BY ended_at, job_id), job_id, run_id, ended_at,
         result, measured, iif(measured = 'run', active_ms, iif(ended_at >= started_at, ended_at - started_at, NULL)),
         iif(measured = 'run', cpu_ms, NULL), iif(measured = 'run', peak_bytes, NULL)
  FROM ended WHERE result IS NOT NULL;

  INSERT INTO schedule_days
  SELECT schedule_id, date_in_zone(schedule_runs.ended_at, zone) AS day, max(number),
         sum(result <> 'failed'), sum(result = 'failed'), max(duration_ms) FILTER (WHERE result <> 'failed'),
         ${['duration_ms', 'cpu_ms', 'peak_bytes']
           .flatMap((figure) => [`total(${figure})`, `count(${figure})`])
           .map((aggregate) => `${aggregate} FILTER (WHERE result <> 'failed')`)
           .join(', ')}
  FROM schedule_runs JOIN schedules ON id = schedule_id GROUP BY schedule_id, day;

  DELETE FROM schedule_runs WHERE (schedule_id, number) IN (
    SELECT schedule_id, number FROM (
      SELECT *, row_number() OVER (PARTITION BY schedule_id ORDER BY number DESC) AS age FROM schedule_runs)
    WHERE age > 100);
  DELETE FROM schedule_days WHERE (schedule_id, day) IN (
    SELECT schedule_id, day FROM (
      SELECT *, row_number() OVER (PARTITION BY schedule_id ORDER BY last_number DESC) AS age FROM schedule_days)
    WHERE age > 400);`;

/** The Swedish locale writes dates as ISO 8601 does. A zone that is no longer known must not stop the upgrade. */
function dateFormatOf(timeZone: string): Intl.DateTimeFormat {
  try {
    return new Intl.DateTimeFormat('sv-SE', { timeZone });
  } catch {
    return dateFormatOf('UTC');
  }
}

/** Fills the history from the jobs that have not been pruned. */
export function seedScheduleHistory(db: Database): void {
  const formats = new Map<string, Intl.DateTimeFormat>();
  db.function('date_in_zone', (at: number, zone: string) => {
    const format = formats.get(zone) ?? dateFormatOf(zone);
    formats.set(zone, format);
    return format.format(at);
  });
  db.exec(SEED);
}
