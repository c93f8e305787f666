export const NOTICE_CHANNELS = `
  CREATE TABLE notice_channels (
    name         TEXT PRIMARY KEY,
    format       TEXT NOT NULL,
    -- The address, or the command's shell line.
    target       TEXT NOT NULL,
    -- The PATH that the command was set from.
    path         TEXT,
    tail         INTEGER NOT NULL DEFAULT 0,
    delivered_at INTEGER,
    -- Why its latest attempt failed.
    error        TEXT
  ) STRICT;

  CREATE TABLE notice_deliveries (
    notice_id INTEGER NOT NULL REFERENCES notices ON DELETE CASCADE,
    channel   TEXT NOT NULL,
    state     TEXT NOT NULL CHECK (state IN ('waiting', 'delivered', 'failed')),
    attempts  INTEGER NOT NULL DEFAULT 0,
    error     TEXT,
    PRIMARY KEY (notice_id, channel)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX notice_deliveries_waiting ON notice_deliveries (channel, notice_id) WHERE state = 'waiting';

  -- The last lines of output for each of its first items, as a JSON list.
  ALTER TABLE notices ADD COLUMN tails TEXT NOT NULL DEFAULT '[]';

  INSERT INTO notice_channels (name, format, target)
  SELECT field.key, field.key, field.value FROM settings, json_each(settings.value) AS field
  WHERE settings.name = 'notices' AND field.key IN ('webhook', 'command') AND field.type = 'text';
  UPDATE settings SET value = json_remove(value, '$.webhook', '$.command') WHERE name = 'notices';`;
