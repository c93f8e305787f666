const DAY_MS = 86_400_000;

// Earlier formats showed a job's own failure for a day. The older ones would otherwise all ask for attention at once.
const OUT_OF_SIGHT = `finished_at < (SELECT max(finished_at) FROM jobs WHERE finished_at IS NOT NULL) - ${DAY_MS}`;

export const DISMISSED_FAILURES = `
  ALTER TABLE jobs ADD COLUMN dismissed INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE workflows ADD COLUMN dismissed INTEGER NOT NULL DEFAULT 0;

  UPDATE jobs SET dismissed = 1 WHERE state = 'failed' AND ${OUT_OF_SIGHT}
    AND coalesce(schedule, '') NOT IN (SELECT name FROM schedules) AND coalesce(batch, '') NOT IN (SELECT name FROM batches);
  UPDATE workflows SET dismissed = 1 WHERE state IN ('failed', 'timed-out') AND ${OUT_OF_SIGHT};

  DROP INDEX jobs_failed;
  CREATE INDEX jobs_undismissed ON jobs (schedule, batch, workflow_id, kind) WHERE state = 'failed' AND dismissed = 0;`;
