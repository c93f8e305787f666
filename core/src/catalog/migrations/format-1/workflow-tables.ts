export const WORKFLOW_TABLES = `
-- Its state is a copy of what its history says, kept for lists.
CREATE TABLE workflows (
  id            INTEGER PRIMARY KEY AUTOINCREMENT,
  name          TEXT NOT NULL,
  definition    TEXT NOT NULL,
  run           INTEGER NOT NULL DEFAULT 1,
  state         TEXT NOT NULL DEFAULT 'running',
  -- The job that stands for it, as when a schedule started it.
  job_id        INTEGER UNIQUE,
  schedule      TEXT,
  scheduled_for INTEGER,
  -- Its history and timer rows as a sweep last found them in agreement.
  checked       TEXT,
  created_at    INTEGER NOT NULL,
  finished_at   INTEGER
) STRICT;
CREATE INDEX workflows_by_state ON workflows (state);
CREATE INDEX workflows_by_schedule ON workflows (schedule, state) WHERE schedule IS NOT NULL;
CREATE INDEX workflows_finished ON workflows (finished_at) WHERE finished_at IS NOT NULL;

-- The id of a timer-armed event is that arming's number.
CREATE TABLE workflow_events (
  id          INTEGER PRIMARY KEY AUTOINCREMENT,
  workflow_id INTEGER NOT NULL REFERENCES workflows ON DELETE CASCADE,
  run         INTEGER NOT NULL,
  at          INTEGER NOT NULL,
  type        TEXT NOT NULL,
  subject     TEXT,
  data        TEXT NOT NULL
) STRICT;
CREATE INDEX workflow_events_by_run ON workflow_events (workflow_id, run);
CREATE TRIGGER history_is_append_only BEFORE UPDATE ON workflow_events BEGIN
  SELECT RAISE(ABORT, 'A workflow''s history cannot be changed');
END;

-- An index of the histories, which a sweep can rebuild. No foreign key: a row without a history is reported.
CREATE TABLE workflow_timers (
  workflow_id INTEGER NOT NULL,
  timer       TEXT NOT NULL,
  arming      INTEGER NOT NULL,
  due_at      INTEGER NOT NULL,
  last_error  TEXT,
  warned      INTEGER NOT NULL DEFAULT 0,
  PRIMARY KEY (workflow_id, timer)
) STRICT, WITHOUT ROWID;
CREATE INDEX workflow_timers_due ON workflow_timers (due_at);

CREATE TABLE swept_timers (
  id          INTEGER PRIMARY KEY,
  recovery_id INTEGER NOT NULL REFERENCES recoveries ON DELETE CASCADE,
  fate        TEXT NOT NULL,
  workflow_id INTEGER NOT NULL,
  name        TEXT,
  timer       TEXT NOT NULL,
  due_at      INTEGER NOT NULL,
  late_ms     INTEGER,
  note        TEXT
) STRICT;
CREATE INDEX swept_timers_by_recovery ON swept_timers (recovery_id);
`;
