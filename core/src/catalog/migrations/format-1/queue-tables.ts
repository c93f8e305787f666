const OLD_LANE = `old.state = 'pending' AND queue = old.queue AND kind = old.kind AND gate = old.gate AND priority = old.priority`;

const OLD_FINISHED = 'old.finished_at IS NOT NULL AND queue = old.queue AND state = old.state';

/** In place of a minute, it marks the total of all times. No date is that late. */
export const EVER = 2 ** 40;

const UNCOUNT_OLD = `
  DELETE FROM lanes WHERE ${OLD_LANE} AND total = 1;
  UPDATE lanes SET total = total - 1 WHERE ${OLD_LANE};
  UPDATE finished_totals SET total = total - 1 WHERE ${OLD_FINISHED} AND minute = ${EVER};
  DELETE FROM finished_totals WHERE ${OLD_FINISHED} AND minute = old.finished_at / 60000 AND total = 1;
  UPDATE finished_totals SET total = total - 1 WHERE ${OLD_FINISHED} AND minute = old.finished_at / 60000;`;

const COUNT_NEW = `
  INSERT INTO lanes SELECT new.queue, new.kind, new.gate, new.priority, 1 WHERE new.state = 'pending'
    ON CONFLICT DO UPDATE SET total = total + 1;
  INSERT INTO finished_totals SELECT ${EVER}, new.queue, new.state, 1 WHERE new.finished_at IS NOT NULL
    ON CONFLICT DO UPDATE SET total = total + 1;
  INSERT INTO finished_totals SELECT new.finished_at / 60000, new.queue, new.state, 1 WHERE new.finished_at IS NOT NULL
    ON CONFLICT DO UPDATE SET total = total + 1;`;

export const QUEUE_TABLES = `
CREATE TABLE identity (
  -- Names the folder of this catalog's runs, since another catalog's run ids start at 1 again.
  id TEXT NOT NULL
) STRICT;
INSERT INTO identity VALUES (lower(hex(randomblob(6))));

CREATE TABLE queues (
  name          TEXT PRIMARY KEY,
  concurrency   INTEGER NOT NULL DEFAULT 1 CHECK (concurrency >= 1),
  run_when      TEXT NOT NULL DEFAULT 'always' CHECK (run_when IN ('always', 'idle', 'manual')),
  idle_after_ms INTEGER NOT NULL DEFAULT 300000,
  on_return     TEXT NOT NULL DEFAULT 'pause' CHECK (on_return IN ('pause', 'finish', 'interrupt')),
  max_wait_ms   INTEGER,
  on_ac         INTEGER NOT NULL DEFAULT 0,
  keep_awake    INTEGER NOT NULL DEFAULT 0,
  remote        TEXT,
  ahead         INTEGER NOT NULL DEFAULT 1000,
  paused        INTEGER NOT NULL DEFAULT 0
) STRICT, WITHOUT ROWID;
INSERT INTO queues (name, concurrency, run_when) VALUES ('default', 4, 'always'), ('idle', 1, 'idle');

CREATE TABLE jobs (
  id            INTEGER PRIMARY KEY AUTOINCREMENT,
  -- No foreign key: finished jobs outlive their queue.
  queue         TEXT NOT NULL,
  kind          TEXT NOT NULL,
  name          TEXT NOT NULL,
  -- 0 is high and 2 is low.
  priority      INTEGER NOT NULL CHECK (priority BETWEEN 0 AND 2),
  state         TEXT NOT NULL DEFAULT 'pending',
  payload       TEXT NOT NULL,
  carry         TEXT,
  dedup_key     TEXT,
  subject       TEXT,
  subject_place TEXT,
  -- What must hold before it may be claimed, as JSON. Jobs that wait for the same thing share a lane of the index.
  gate          TEXT NOT NULL DEFAULT '',
  schedule      TEXT,
  scheduled_for INTEGER,
  batch         TEXT,
  workflow_id   INTEGER,
  attempts      INTEGER NOT NULL DEFAULT 0 CHECK (attempts >= 0),
  -- The job may make attempt_limit attempts beyond attempt_base, which a retry by hand moves up.
  attempt_base  INTEGER NOT NULL DEFAULT 0,
  attempt_limit INTEGER NOT NULL CHECK (attempt_limit >= 1),
  backoff_ms    INTEGER,
  backoff_until INTEGER,
  fail_on_crash INTEGER NOT NULL,
  times_lost    INTEGER NOT NULL DEFAULT 0,
  -- The latest run.
  run_id        INTEGER,
  reason        TEXT,
  created_at    INTEGER NOT NULL,
  run_at        INTEGER NOT NULL,
  finished_at   INTEGER,
  CHECK (CASE state
    WHEN 'pending' THEN finished_at IS NULL
    WHEN 'running' THEN finished_at IS NULL AND run_id IS NOT NULL
    ELSE finished_at IS NOT NULL AND (state = 'succeeded' OR state = 'failed' OR state = 'cancelled') END)
) STRICT;
CREATE INDEX jobs_ready ON jobs (queue, kind, gate, priority, run_at) WHERE state = 'pending';
CREATE INDEX jobs_by_key ON jobs (kind, dedup_key) WHERE state = 'pending' AND dedup_key IS NOT NULL;
CREATE INDEX jobs_with_subject ON jobs (id) WHERE state = 'pending' AND subject IS NOT NULL;
CREATE INDEX jobs_by_state ON jobs (state, queue);
CREATE INDEX jobs_by_schedule ON jobs (schedule, state) WHERE schedule IS NOT NULL;
CREATE INDEX jobs_run_by_hand ON jobs (schedule, created_at) WHERE schedule IS NOT NULL AND scheduled_for IS NULL;
CREATE INDEX jobs_by_batch ON jobs (batch, state) WHERE batch IS NOT NULL;
CREATE INDEX jobs_by_workflow ON jobs (workflow_id) WHERE workflow_id IS NOT NULL AND finished_at IS NULL;
CREATE INDEX jobs_finished ON jobs (finished_at) WHERE finished_at IS NOT NULL;
CREATE INDEX jobs_failed ON jobs (finished_at, batch) WHERE state = 'failed' AND schedule IS NULL;

-- Counting a million jobs would hold the event loop, so triggers keep the totals: of pending jobs by lane, and of
-- finished ones by state and minute. Running ones are few.
CREATE TABLE lanes (
  queue    TEXT NOT NULL,
  kind     TEXT NOT NULL,
  gate     TEXT NOT NULL,
  priority INTEGER NOT NULL,
  total    INTEGER NOT NULL,
  PRIMARY KEY (queue, kind, gate, priority)
) STRICT, WITHOUT ROWID;
CREATE TABLE finished_totals (
  minute INTEGER NOT NULL,
  queue  TEXT NOT NULL,
  state  TEXT NOT NULL,
  total  INTEGER NOT NULL,
  PRIMARY KEY (minute, queue, state)
) STRICT, WITHOUT ROWID;
CREATE VIEW job_counts AS
  SELECT queue, state, total FROM finished_totals WHERE minute = ${EVER}
  UNION ALL SELECT queue, 'pending', total FROM lanes
  UNION ALL SELECT queue, state, count(*) FROM jobs INDEXED BY jobs_by_state WHERE state = 'running' GROUP BY queue;
CREATE TRIGGER count_added AFTER INSERT ON jobs BEGIN ${COUNT_NEW} END;
CREATE TRIGGER count_moved AFTER UPDATE OF state, queue, gate, priority, finished_at ON jobs BEGIN ${UNCOUNT_OLD} ${COUNT_NEW} END;
CREATE TRIGGER count_removed AFTER DELETE ON jobs BEGIN ${UNCOUNT_OLD} END;

-- A process that claims jobs. One that is dead and has not closed has crashed.
CREATE TABLE owners (
  id      INTEGER PRIMARY KEY AUTOINCREMENT,
  process TEXT NOT NULL,
  closed  INTEGER NOT NULL DEFAULT 0
) STRICT;

-- A run's id is never reused, so it is the fencing token.
CREATE TABLE runs (
  id               INTEGER PRIMARY KEY AUTOINCREMENT,
  job_id           INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
  attempt          INTEGER NOT NULL,
  -- Null for a remote run, and once a recovery has counted a run and left it with its keeper.
  owner_id         INTEGER,
  worker           TEXT,
  -- The run is a process that can outlive its owner.
  kept             INTEGER NOT NULL,
  lease_expires_at INTEGER NOT NULL,
  cancelling       INTEGER NOT NULL DEFAULT 0,
  progress         TEXT,
  started_at       INTEGER NOT NULL,
  ended_at         INTEGER,
  outcome          TEXT,
  reason           TEXT,
  exit_code        INTEGER,
  output_bytes     INTEGER NOT NULL DEFAULT 0,
  -- The size and time of the job's file, as the run left it.
  stamp            TEXT,
  CHECK ((ended_at IS NULL) = (outcome IS NULL))
) STRICT;
CREATE INDEX runs_by_job ON runs (job_id);
CREATE UNIQUE INDEX runs_open ON runs (job_id) WHERE ended_at IS NULL;

-- What happened to a job besides its runs, whose rows are their own journal lines.
CREATE TABLE journal (
  id          INTEGER PRIMARY KEY,
  job_id      INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
  -- Its place among the runs, which times cannot give when they tie or the clock was set back.
  last_run_id INTEGER,
  during_run  INTEGER NOT NULL,
  at          INTEGER NOT NULL,
  event       TEXT NOT NULL,
  note        TEXT
) STRICT;
CREATE INDEX journal_by_job ON journal (job_id);

CREATE TABLE recoveries (
  id          INTEGER PRIMARY KEY AUTOINCREMENT,
  at          INTEGER NOT NULL,
  cause       TEXT NOT NULL,
  after_crash INTEGER NOT NULL,
  adopted     INTEGER NOT NULL DEFAULT 0,
  reclaimed   INTEGER NOT NULL DEFAULT 0,
  reaped      INTEGER NOT NULL DEFAULT 0,
  -- The counts of its sweep, as JSON.
  timers      TEXT,
  ended_at    INTEGER,
  error       TEXT
) STRICT;

CREATE TABLE recovery_items (
  id          INTEGER PRIMARY KEY,
  recovery_id INTEGER NOT NULL REFERENCES recoveries ON DELETE CASCADE,
  action      TEXT NOT NULL,
  -- No foreign key: a summary outlives the pruning of its jobs.
  job_id      INTEGER NOT NULL,
  name        TEXT NOT NULL,
  note        TEXT NOT NULL
) STRICT;
CREATE INDEX recovery_items_by_recovery ON recovery_items (recovery_id);
`;
