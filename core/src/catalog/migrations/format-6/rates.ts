export const RATES = `
  ALTER TABLE queues ADD COLUMN rate TEXT CHECK (rate IS NULL OR remote IS NULL);

  -- No foreign key: a queue that is removed and made again must not get a fresh allowance.
  CREATE TABLE rate_logs (
    queue      TEXT PRIMARY KEY,
    -- Its rows in rate_starts, and for how long they count.
    total      INTEGER NOT NULL,
    period_ms  INTEGER NOT NULL,
    -- Time that has certainly passed since the log began, and the readings that it was last taken from.
    elapsed_ms REAL NOT NULL,
    awake_ms   REAL NOT NULL,
    up_ms      REAL NOT NULL,
    wall_at    REAL NOT NULL,
    process    TEXT NOT NULL
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE rate_starts (
    queue      TEXT NOT NULL REFERENCES rate_logs ON DELETE CASCADE,
    -- No foreign key: a pruned run still counts. It is negative for a start that a restore assumed.
    run_id     INTEGER NOT NULL,
    elapsed_ms REAL NOT NULL,
    PRIMARY KEY (queue, run_id)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX rate_starts_by_age ON rate_starts (queue, elapsed_ms);`;
