import type { Database } from 'better-sqlite3';
import { EVER } from '../format-1/queue-tables.ts';
import { widenConstraints } from './constraints.ts';
import { storeTemplates } from './templates.ts';

// Listeners in the owning features do this work, and a job's state would otherwise be followed twice.
const DROP_POLICY_TRIGGERS = `
  DROP TRIGGER follow_job;
  DROP TRIGGER tally_idle_drain;
  DROP TRIGGER tell_miss;`;

const UNFINISHED_WORKFLOW_JOBS = `SELECT job_id FROM workflows WHERE job_id IS NOT NULL AND finished_at IS NULL`;

// In format 1 a job that stands for a workflow was pending behind a gate, and a crash could leave its run open.
const DELEGATED_JOBS = `
  UPDATE runs SET ended_at = started_at, outcome = 'snoozed', reason = 'It has started its workflow'
  WHERE ended_at IS NULL AND job_id IN (${UNFINISHED_WORKFLOW_JOBS});

  UPDATE jobs SET state = 'delegated', attempts = attempts - (state = 'running')
  WHERE finished_at IS NULL AND id IN (${UNFINISHED_WORKFLOW_JOBS});

  UPDATE jobs SET gate = coalesce(nullif(json_remove(gate, '$.held'), '{}'), '')
  WHERE instr(gate, '"held":"its workflow to finish"');

  UPDATE jobs SET gate = json_set(gate, '$.held', 'workflow-paused')
  WHERE instr(gate, '"held":"its workflow to be resumed"');

  DROP VIEW job_counts;
  CREATE VIEW job_counts AS
    SELECT queue, state, total FROM finished_totals WHERE minute = ${EVER}
    UNION ALL SELECT queue, 'pending', total FROM lanes
    UNION ALL SELECT queue, 'pending', count(*) FROM jobs INDEXED BY jobs_by_state WHERE state = 'delegated' GROUP BY queue
    UNION ALL SELECT queue, state, count(*) FROM jobs INDEXED BY jobs_by_state WHERE state = 'running' GROUP BY queue;`;

// The facts cannot be read back out of format 1's sentences, so those are sent as they are.
const PENDING_NOTICES = `
  ALTER TABLE untold RENAME TO pending_notices;
  ALTER TABLE pending_notices RENAME COLUMN text TO facts;
  UPDATE pending_notices
  SET facts = iif(type = 'missed', json_object('code', 'missed'), json_object('code', 'text', 'text', facts));`;

const SCHEDULE_ADDED_AT = `
  ALTER TABLE schedules ADD COLUMN added_at INTEGER NOT NULL DEFAULT 0;
  UPDATE schedules SET added_at = min(timed_since, watched_since);`;

const [BEFORE_FILE, AFTER_FILE] = [
  'It seems to feed on its own output, such as ',
  '. Exclude such files (--exclude), or resume it to go on anyway.',
];

const BATCH_WARNINGS = `
  UPDATE batches SET warning = iif(
    instr(warning, '${BEFORE_FILE}') = 1,
    json_object('code', 'own-output', 'file',
      substr(warning, ${BEFORE_FILE.length + 1}, length(warning) - ${BEFORE_FILE.length + AFTER_FILE.length})),
    json_object('code', 'refused', 'message', warning))
  WHERE warning IS NOT NULL;`;

const BATCH_PROBLEMS = `
  ALTER TABLE batch_problems RENAME COLUMN message TO code;
  ALTER TABLE batch_problems ADD COLUMN detail TEXT;
  UPDATE batch_problems SET detail = code, code = CASE code
    WHEN 'You may not read it' THEN 'denied'
    WHEN 'It is not there' THEN 'missing'
    WHEN 'It is a link that leads round in a circle' THEN 'link-loop'
    WHEN 'It is a link to a folder, which is not followed' THEN 'folder-link'
    WHEN 'It is a link to nothing' THEN 'broken-link'
    WHEN 'Its name is not UTF-8. Rename it' THEN 'not-utf8'
    ELSE 'other' END;
  UPDATE batch_problems SET detail = NULL WHERE code <> 'other';`;

/** Gives a workflow's job a state of its own, and stores templates, codes and facts in place of rows and sentences. */
export function migrateToFormat2(db: Database): void {
  widenConstraints(db);
  storeTemplates(db);
  db.exec(
    DROP_POLICY_TRIGGERS +
      DELEGATED_JOBS +
      PENDING_NOTICES +
      SCHEDULE_ADDED_AT +
      BATCH_WARNINGS +
      BATCH_PROBLEMS,
  );
}
