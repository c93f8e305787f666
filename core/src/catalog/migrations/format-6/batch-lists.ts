export const BATCH_LISTS = `
-- One list that was given to a batch. It has no batch while it is being received.
CREATE TABLE batch_lists (
  id          INTEGER PRIMARY KEY AUTOINCREMENT,
  batch_id    INTEGER REFERENCES batches ON DELETE SET NULL,
  received_at INTEGER NOT NULL,
  -- The number of the last line that the scan has read. Null if the scan is not to read this list.
  read_to     INTEGER,
  -- A newer list has taken its place, and the scan removes it.
  replaced    INTEGER NOT NULL DEFAULT 0,
  -- As it was given: its distinct lines, and those that repeated one.
  lines       INTEGER NOT NULL DEFAULT 0,
  repeats     INTEGER NOT NULL DEFAULT 0,
  -- The first line that starts with a dash, the first with a space at either end, and the first that was not UTF-8.
  dash_at     INTEGER,
  space_at    INTEGER,
  legacy_at   INTEGER
) STRICT;
CREATE INDEX batch_lists_by_batch ON batch_lists (batch_id);

CREATE TABLE batch_lines (
  list_id INTEGER NOT NULL REFERENCES batch_lists ON DELETE CASCADE,
  number  INTEGER NOT NULL,
  line    TEXT NOT NULL,
  PRIMARY KEY (list_id, number)
) STRICT, WITHOUT ROWID;
CREATE UNIQUE INDEX batch_lines_by_text ON batch_lines (line, list_id);
`;
