const FIRST_START = '(SELECT started_at FROM runs WHERE job_id = jobs.id ORDER BY id LIMIT 1)';
const BACKOFF_BEGAN = '(SELECT max(ended_at) FROM runs WHERE job_id = jobs.id AND ended_at < run_at)';

export const RECEIPTS = `
  CREATE TABLE wait_spans (
    id       INTEGER PRIMARY KEY,
    -- What was waited on, such as a queue, a need or a lock. No foreign key: a span outlives it.
    type     TEXT NOT NULL,
    name     TEXT NOT NULL,
    cause    TEXT NOT NULL,
    -- For a lull, the queue's longest wait. For a lock, the workflow that held it.
    detail   INTEGER,
    began_at INTEGER NOT NULL,
    ended_at INTEGER CHECK (ended_at >= began_at)
  ) STRICT;
  CREATE INDEX wait_spans_by_subject ON wait_spans (type, name, began_at);
  CREATE INDEX wait_spans_by_end ON wait_spans (ended_at);

  -- A job's queue, gate, start and end as they were until they were overwritten.
  CREATE TABLE job_terms (
    id            INTEGER PRIMARY KEY,
    job_id        INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
    until         INTEGER NOT NULL,
    queue         TEXT NOT NULL,
    gate          TEXT NOT NULL,
    run_at        INTEGER NOT NULL,
    backoff_until INTEGER,
    finished_at   INTEGER
  ) STRICT;
  CREATE INDEX job_terms_by_job ON job_terms (job_id);

  -- A retry has overwritten the start of these jobs, which must not pass for the one that they first had.
  INSERT INTO job_terms (job_id, until, queue, gate, run_at)
  SELECT id, coalesce(iif(backoff_until IS NULL, NULL, ${BACKOFF_BEGAN}), run_at), queue, '', created_at
  FROM jobs WHERE run_id IS NOT NULL AND run_at > created_at AND run_at > ${FIRST_START};`;
