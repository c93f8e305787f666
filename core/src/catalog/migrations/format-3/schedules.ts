// A job whose occurrence is not in the ledger was added by a removed schedule of the same name.
const OWN_JOBS = `
  ALTER TABLE schedules ADD COLUMN jobs_after INTEGER NOT NULL DEFAULT 0;
  UPDATE schedules SET jobs_after = coalesce((
    SELECT max(id) FROM jobs WHERE schedule = schedules.name AND scheduled_for > coalesce(pruned_through, 0)
      AND NOT EXISTS (
        SELECT 1 FROM firings WHERE schedule_id = schedules.id AND occurrence = scheduled_for AND job_id = jobs.id)), 0);`;

// The ledger knows how an occurrence ended after its job was pruned. Only the jobs know of a Run now.
const LATEST_RESULTS = `
  CREATE TABLE schedule_results (
    schedule_id INTEGER PRIMARY KEY REFERENCES schedules ON DELETE CASCADE,
    -- The occurrence, or the time of a Run now.
    due_at      INTEGER NOT NULL,
    -- No foreign key: a result outlives its job.
    job_id      INTEGER NOT NULL,
    state       TEXT NOT NULL CHECK (state IN ('succeeded', 'failed')),
    reason      TEXT,
    finished_at INTEGER NOT NULL,
    dismissed   INTEGER NOT NULL DEFAULT 0
  ) STRICT;
  CREATE INDEX schedule_results_failed ON schedule_results (finished_at) WHERE state = 'failed';

  INSERT INTO schedule_results (schedule_id, due_at, job_id, state, reason, finished_at)
  SELECT schedule_id, due_at, job_id, state, reason, finished_at FROM (
    SELECT *, row_number() OVER (PARTITION BY schedule_id ORDER BY due_at DESC, job_id DESC) AS place FROM (
      SELECT schedule_id, occurrence AS due_at, job_id, firings.state, reason,
             coalesce(jobs.finished_at, started_at, occurrence) AS finished_at
      FROM firings LEFT JOIN jobs ON jobs.id = job_id WHERE firings.state IN ('succeeded', 'failed')
      UNION ALL
      SELECT schedules.id, created_at, jobs.id, jobs.state, reason, finished_at
      FROM schedules JOIN jobs ON schedule = schedules.name
      WHERE scheduled_for IS NULL AND jobs.id > jobs_after AND jobs.state IN ('succeeded', 'failed')))
  WHERE place = 1;`;

const UNDONE_MAKE_UPS = `
  -- How many of the \`made_up\` have a run that failed or was cancelled.
  ALTER TABLE misses ADD COLUMN undone INTEGER NOT NULL DEFAULT 0;
  UPDATE misses SET undone = min(made_up, (
    SELECT count(*) FROM firings WHERE schedule_id = misses.schedule_id AND occurrence BETWEEN first AND last
      AND firings.made_up AND state IN ('failed', 'cancelled')))
  WHERE made_up > 0;
  DROP INDEX misses_open;
  CREATE INDEX misses_open ON misses (id) WHERE acknowledged = 0 AND made_up < count + undone;`;

const TIMES = `
  ALTER TABLE schedules ADD COLUMN paused_at INTEGER;
  -- Its latest job was asked for by the user, after its time.
  ALTER TABLE firings ADD COLUMN backfilled INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE firings ADD COLUMN finished_at INTEGER;
  UPDATE firings SET finished_at = coalesce((SELECT finished_at FROM jobs WHERE id = job_id), started_at)
  WHERE state NOT IN ('pending', 'running');
  CREATE INDEX firings_by_end ON firings (schedule_id, finished_at) WHERE finished_at IS NOT NULL;`;

const TICKER_INDEXES = `
  CREATE INDEX schedules_by_next ON schedules (next_at) WHERE state = 'active';
  CREATE INDEX schedules_by_accounting ON schedules (accounted_at);
  CREATE INDEX schedules_in_machine_zone ON schedules (zone) WHERE settings ->> 'tz' IS NULL;`;

export const SCHEDULES = OWN_JOBS + LATEST_RESULTS + UNDONE_MAKE_UPS + TIMES + TICKER_INDEXES;
