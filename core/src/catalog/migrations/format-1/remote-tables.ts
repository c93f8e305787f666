export const REMOTE_TABLES = `
-- The outbox. A row is written with its run's claim, and goes once the run is settled and Redis is rid of it.
CREATE TABLE handovers (
  run_id INTEGER PRIMARY KEY,
  queue  TEXT NOT NULL,
  url    TEXT NOT NULL,
  token  TEXT NOT NULL,
  -- What Redis called its contents when the job was first sent. Another name means that it has been emptied since.
  epoch  TEXT,
  -- The run has ended. No foreign key: its job may be pruned before Redis can be reached.
  ended  INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX handovers_by_queue ON handovers (queue, url, ended);

-- Apart from the queues, so that nothing that shows a queue can show a password.
CREATE TABLE remote_passwords (
  url      TEXT PRIMARY KEY,
  password TEXT NOT NULL
) STRICT, WITHOUT ROWID;
`;
