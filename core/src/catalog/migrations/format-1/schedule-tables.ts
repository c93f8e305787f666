export const SCHEDULE_TABLES = `
CREATE TABLE schedules (
  id              INTEGER PRIMARY KEY AUTOINCREMENT,
  name            TEXT NOT NULL UNIQUE,
  cron            TEXT NOT NULL,
  state           TEXT NOT NULL CHECK (state IN ('active', 'paused', 'broken')),
  -- Null when made by hand.
  source          TEXT,
  import_key      TEXT UNIQUE,
  queue           TEXT NOT NULL REFERENCES queues,
  -- JSON: the policies as given, the row that each firing copies, and the job as the user described it.
  settings        TEXT NOT NULL,
  job             TEXT NOT NULL,
  spec            TEXT,
  summary         TEXT NOT NULL,
  -- The first occurrence that is not accounted for, and the zone and the time at which that was worked out.
  next_at         INTEGER,
  zone            TEXT NOT NULL,
  accounted_at    INTEGER NOT NULL,
  accounted_boot  TEXT NOT NULL,
  -- Since when it has had this timing without a pause, and since when a success has been expected of it.
  timed_since     INTEGER NOT NULL,
  watched_since   INTEGER NOT NULL,
  -- Firings up to here have been pruned, so nothing up to here may fire again.
  pruned_through  INTEGER,
  fired           INTEGER NOT NULL DEFAULT 0,
  missed          INTEGER NOT NULL DEFAULT 0,
  last_fired_at   INTEGER,
  last_success_at INTEGER,
  overdue_told_at INTEGER NOT NULL DEFAULT 0,
  last_error      TEXT,
  error_count     INTEGER NOT NULL DEFAULT 0,
  CHECK ((next_at IS NOT NULL) = (state = 'active' AND cron <> '@reboot'))
) STRICT;

-- The key lets a schedule fire an occurrence once. A row outlives its job, whose state it follows.
CREATE TABLE firings (
  schedule_id INTEGER NOT NULL REFERENCES schedules ON DELETE CASCADE,
  occurrence  INTEGER NOT NULL,
  -- What the clock on the wall read, by which it is still known after a change of zone.
  wall_at     INTEGER,
  job_id      INTEGER NOT NULL,
  -- It is also in a missed range, and is counted there.
  made_up     INTEGER NOT NULL,
  state       TEXT NOT NULL DEFAULT 'pending',
  started_at  INTEGER,
  PRIMARY KEY (schedule_id, occurrence)
) STRICT, WITHOUT ROWID;

CREATE TABLE misses (
  id           INTEGER PRIMARY KEY AUTOINCREMENT,
  schedule_id  INTEGER NOT NULL REFERENCES schedules ON DELETE CASCADE,
  reason       TEXT NOT NULL,
  cause        TEXT CHECK (cause IN ('asleep', 'stopped', 'crashed')),
  first        INTEGER NOT NULL,
  last         INTEGER NOT NULL CHECK (last >= first),
  count        INTEGER NOT NULL CHECK (count >= 1),
  at_least     INTEGER NOT NULL,
  -- The timing at the time, from which the range's occurrences can be listed again.
  cron         TEXT NOT NULL,
  zone         TEXT NOT NULL,
  made_up      INTEGER NOT NULL DEFAULT 0,
  acknowledged INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX misses_by_schedule ON misses (schedule_id, last);
CREATE INDEX misses_open ON misses (id) WHERE acknowledged = 0 AND made_up < count;

-- The times in which Lull was up. "ended" is the cause of the gap that follows, and null while it is thought to be up.
CREATE TABLE presence (
  id      INTEGER PRIMARY KEY,
  up_from INTEGER NOT NULL,
  up_to   INTEGER NOT NULL CHECK (up_to >= up_from),
  ended   TEXT CHECK (ended IN ('asleep', 'stopped', 'crashed')),
  process TEXT NOT NULL
) STRICT;
CREATE INDEX presence_by_start ON presence (up_from);
`;
