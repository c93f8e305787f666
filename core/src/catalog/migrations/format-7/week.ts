export const WEEK = `
  CREATE TABLE week_days (
    -- Days since 1970, in UTC.
    day   INTEGER PRIMARY KEY,
    -- A letter for each five minutes: off, asleep (z), in use, idle, running, or a dot for no record.
    steps TEXT NOT NULL CHECK (length(steps) = 288 AND steps NOT GLOB '*[^ozuir.]*')
  ) STRICT;`;
