export const IDEMPOTENCY_KEYS = `
  -- The changes that clients sent with a key. The key itself is not stored, and the rest is unreadable without it.
  CREATE TABLE idempotency_keys (
    id           INTEGER PRIMARY KEY,
    key_digest   BLOB NOT NULL UNIQUE,
    input_digest BLOB NOT NULL,
    at           INTEGER NOT NULL,
    -- Null from the change's first commit until it is answered.
    reply        BLOB
  ) STRICT;`;
