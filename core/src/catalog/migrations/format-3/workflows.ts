// A wait step is active if its start is the latest event of its run that names it or that retries the workflow.
const IS_ACTIVE = `(
  SELECT type FROM workflow_events WHERE workflow_id = workflows.id AND run = workflows.run
    AND (type = 'retried' OR subject = step.value ->> 'name' AND type LIKE 'step-%')
  ORDER BY id DESC LIMIT 1) = 'step-started'`;

export const WORKFLOW_COLUMNS = `
  -- A step's whole result, if \`data\` holds only its start. Replaying a history does not read it.
  ALTER TABLE workflow_events ADD COLUMN long_result TEXT;

  -- The signals that it is waiting for, as a JSON list.
  ALTER TABLE workflows ADD COLUMN awaiting TEXT NOT NULL DEFAULT '[]';
  UPDATE workflows SET awaiting = (
    SELECT json_group_array(DISTINCT step.value ->> 'signal') FROM json_tree(definition) AS step
    WHERE CASE WHEN step.type = 'object' AND step.value ->> 'type' = 'wait' THEN ${IS_ACTIVE} END)
  WHERE finished_at IS NULL AND json_valid(definition);
  CREATE INDEX workflows_awaiting ON workflows (id) WHERE state = 'running' AND awaiting <> '[]';`;
