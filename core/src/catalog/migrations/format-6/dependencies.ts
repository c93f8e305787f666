export const DEPENDENCIES = `
  -- What a job waits for: another job, or the pass of a batch.
  CREATE TABLE dependencies (
    job_id     INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
    -- No foreign key: the outcome outlives a job that is pruned. With a batch, the job that is to begin its pass.
    other_id   INTEGER,
    batch      TEXT,
    -- Null once the batch has been removed, so that a new batch of its name is not taken for it.
    batch_id   INTEGER,
    any_ending INTEGER NOT NULL,
    -- Null while the other has not ended.
    outcome    TEXT CHECK (outcome IN ('succeeded', 'failed', 'cancelled')),
    CHECK (other_id IS NOT NULL OR batch IS NOT NULL)
  ) STRICT;
  CREATE INDEX dependencies_by_job ON dependencies (job_id, outcome, any_ending);
  CREATE INDEX dependencies_by_other ON dependencies (other_id) WHERE other_id IS NOT NULL;
  CREATE INDEX dependencies_by_batch ON dependencies (batch_id) WHERE batch_id IS NOT NULL;

  -- The jobs that Lull has cancelled for a dependency, each with the job or batch at the top of its chain.
  CREATE TABLE dependency_cancels (
    job_id        INTEGER PRIMARY KEY REFERENCES jobs ON DELETE CASCADE,
    cause_job_id  INTEGER,
    cause_batch   TEXT,
    cause_outcome TEXT NOT NULL CHECK (cause_outcome IN ('failed', 'cancelled')),
    dismissed     INTEGER NOT NULL DEFAULT 0,
    CHECK ((cause_job_id IS NULL) <> (cause_batch IS NULL))
  ) STRICT;
  CREATE INDEX dependency_cancels_by_cause ON dependency_cancels (cause_job_id, cause_batch) WHERE dismissed = 0;`;
