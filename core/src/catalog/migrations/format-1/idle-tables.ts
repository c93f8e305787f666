const countFile = (row: 'old' | 'new', sign: '+' | '-'): string => `
  UPDATE batches SET ${['pending', 'running', 'succeeded', 'failed', 'cancelled']
    .map((state) => `${state} = ${state} ${sign} (${row}.state = '${state}')`)
    .join(', ')}
  WHERE id = ${row}.batch_id;`;

export const IDLE_TABLES = `
CREATE TABLE settings (
  name  TEXT PRIMARY KEY,
  value TEXT NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE idle_drains (
  id        INTEGER PRIMARY KEY AUTOINCREMENT,
  queue     TEXT NOT NULL,
  cause     TEXT NOT NULL,
  began_at  INTEGER NOT NULL,
  active_at INTEGER NOT NULL,
  stopped   TEXT,
  completed INTEGER NOT NULL DEFAULT 0,
  failed    INTEGER NOT NULL DEFAULT 0,
  retried   INTEGER NOT NULL DEFAULT 0,
  yielded   INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE UNIQUE INDEX idle_drains_open ON idle_drains (queue) WHERE stopped IS NULL;
CREATE TRIGGER tally_idle_drain AFTER UPDATE OF outcome ON runs
WHEN EXISTS (SELECT 1 FROM idle_drains WHERE stopped IS NULL) BEGIN
  UPDATE idle_drains SET active_at = max(active_at, new.ended_at), completed = completed + (new.outcome = 'succeeded'),
    failed = failed + (new.outcome = 'failed' OR new.outcome = 'abandoned'), retried = retried + (new.outcome = 'retried')
  WHERE stopped IS NULL AND queue = (SELECT queue FROM jobs WHERE id = new.job_id);
END;

CREATE TABLE batches (
  id            INTEGER PRIMARY KEY AUTOINCREMENT,
  name          TEXT NOT NULL UNIQUE,
  -- Its folder, globs and command, by which it is known when no name is given.
  identity      TEXT NOT NULL,
  spec          TEXT NOT NULL,
  -- A trial has run one file, and is not listed.
  state         TEXT NOT NULL CHECK (state IN ('trial', 'active', 'paused', 'cancelled')),
  warning       TEXT,
  -- Its user has said to go on, though it seems to feed on its own output.
  trusts_output INTEGER NOT NULL DEFAULT 0,
  pass          INTEGER NOT NULL DEFAULT 0,
  pass_began_at INTEGER NOT NULL,
  -- The pass that was asked to take every file.
  again_pass    INTEGER,
  taken         INTEGER NOT NULL DEFAULT 0,
  suspects      INTEGER NOT NULL DEFAULT 0,
  -- Whether its end is still to be announced: 1 if anything failed, 2 in any case.
  announce      INTEGER NOT NULL DEFAULT 0,
  announced_at  INTEGER NOT NULL DEFAULT 0,
  pending       INTEGER NOT NULL DEFAULT 0,
  running       INTEGER NOT NULL DEFAULT 0,
  succeeded     INTEGER NOT NULL DEFAULT 0,
  failed        INTEGER NOT NULL DEFAULT 0,
  cancelled     INTEGER NOT NULL DEFAULT 0,
  created_at    INTEGER NOT NULL
) STRICT;

-- The folders that a pass has still to read, so that it can go on after a crash.
CREATE TABLE batch_folders (
  batch_id INTEGER NOT NULL REFERENCES batches ON DELETE CASCADE,
  rel      TEXT NOT NULL,
  PRIMARY KEY (batch_id, rel)
) STRICT, WITHOUT ROWID;

CREATE TABLE batch_problems (
  batch_id INTEGER NOT NULL REFERENCES batches ON DELETE CASCADE,
  path     TEXT NOT NULL,
  message  TEXT NOT NULL,
  PRIMARY KEY (batch_id, path)
) STRICT, WITHOUT ROWID;

-- A row outlives its file's latest job, whose state it follows.
CREATE TABLE batch_files (
  batch_id    INTEGER NOT NULL REFERENCES batches ON DELETE CASCADE,
  rel         TEXT NOT NULL,
  job_id      INTEGER NOT NULL,
  state       TEXT NOT NULL,
  -- Its size and time: as found, and then as its run left it.
  stamp       TEXT NOT NULL,
  pass        INTEGER NOT NULL,
  -- 1 if it seems to be the output of one of the batch's jobs, 2 if of such a file's job.
  generation  INTEGER NOT NULL,
  started_at  INTEGER,
  finished_at INTEGER,
  PRIMARY KEY (batch_id, rel)
) STRICT, WITHOUT ROWID;
CREATE INDEX batch_files_by_job ON batch_files (job_id);
CREATE INDEX batch_files_by_state ON batch_files (batch_id, state, finished_at) WHERE state <> 'pending';
CREATE TRIGGER count_file_added AFTER INSERT ON batch_files BEGIN ${countFile('new', '+')} END;
CREATE TRIGGER count_file_dropped AFTER DELETE ON batch_files BEGIN ${countFile('old', '-')} END;
CREATE TRIGGER count_file_moved AFTER UPDATE OF state ON batch_files BEGIN ${countFile('old', '-')} ${countFile('new', '+')} END;

-- What is still to be told. It is written with the deed, so a crash loses none of it.
CREATE TABLE untold (
  id       INTEGER PRIMARY KEY,
  type     TEXT NOT NULL,
  text     TEXT NOT NULL,
  amount   INTEGER NOT NULL DEFAULT 1,
  job_id   INTEGER,
  schedule TEXT,
  batch    TEXT
) STRICT;
CREATE TRIGGER tell_miss AFTER INSERT ON misses WHEN new.reason <> 'edited' AND new.reason <> 'paused' BEGIN
  INSERT INTO untold (type, text, amount, schedule) SELECT 'missed', '', new.count, name FROM schedules WHERE id = new.schedule_id;
END;

CREATE TABLE notices (
  id    INTEGER PRIMARY KEY AUTOINCREMENT,
  at    INTEGER NOT NULL,
  title TEXT NOT NULL,
  body  TEXT NOT NULL,
  items TEXT NOT NULL,
  read  INTEGER NOT NULL DEFAULT 0
) STRICT;
`;
