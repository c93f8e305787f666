/** What follows a job's state in other tables. It is one trigger, since each costs every job a look. */
export const JOB_FOLLOWERS = `
CREATE TRIGGER follow_job AFTER UPDATE OF state ON jobs
WHEN new.batch IS NOT NULL OR new.schedule IS NOT NULL OR new.state = 'failed' BEGIN
  UPDATE batch_files SET state = new.state, finished_at = new.finished_at,
    started_at = (SELECT started_at FROM runs WHERE id = new.run_id),
    stamp = coalesce((SELECT stamp FROM runs WHERE id = new.run_id), stamp)
  WHERE new.batch IS NOT NULL AND job_id = new.id;

  UPDATE firings SET state = new.state, started_at = coalesce(started_at, (SELECT started_at FROM runs WHERE id = new.run_id))
  WHERE schedule_id = (SELECT id FROM schedules WHERE name = new.schedule) AND occurrence = new.scheduled_for
    AND job_id = new.id;
  UPDATE schedules SET last_success_at = new.finished_at WHERE new.state = 'succeeded' AND name = new.schedule;

  -- A batch or workflow tells of its failures when it ends, and a notice that could not be sent must not set off another.
  INSERT INTO untold (type, text, job_id, schedule)
  SELECT 'failed', new.name || ' failed' || coalesce(': ' || substr(new.reason, 1, 200), ''), new.id, new.schedule
  WHERE new.state = 'failed' AND new.batch IS NULL AND new.workflow_id IS NULL
    AND coalesce(new.dedup_key, '') NOT GLOB 'lull-notice:*';
END;
`;
