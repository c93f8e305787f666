export const DRAINS_AND_KEYS = `
  -- A row that no running engine knows of was cut short by a crash.
  CREATE TABLE open_drains (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    -- Null for all queues.
    queue      TEXT,
    started_at INTEGER NOT NULL
  ) STRICT;

  -- The drains that it found cut short, as JSON.
  ALTER TABLE recoveries ADD COLUMN drains TEXT NOT NULL DEFAULT '[]';

  -- A newer job with its key, added while it ran.
  ALTER TABLE jobs ADD COLUMN replaced_by INTEGER;`;
