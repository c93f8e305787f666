const countDone = (row: 'old' | 'new', sign: '+' | '-'): string => `
  UPDATE batch_commands SET done = done ${sign} 1 WHERE ${row}.state = 'succeeded' AND id = ${row}.command_id;`;

const commandIn = (json: string): string =>
  `json_array(${json} -> 'command', ${json} -> 'shell', ${json} -> 'env', ${json} -> 'stdin')`;

const OF_BATCH = commandIn(`spec -> 'job'`);

const FILES_WITH_JOBS = 'batch_files JOIN jobs ON jobs.id = job_id AND json_valid(payload)';

export const BATCH_STATES = `
  -- The commands that a batch has had. One that it returns to keeps its row, and so the files that it did.
  CREATE TABLE batch_commands (
    id       INTEGER PRIMARY KEY,
    batch_id INTEGER NOT NULL REFERENCES batches ON DELETE CASCADE,
    -- The command line, shell, variables and input, as a JSON list.
    command  TEXT NOT NULL,
    -- How many files it has done that nothing has run since.
    done     INTEGER NOT NULL DEFAULT 0,
    -- The user has asked for its files to be done again with the batch's present command.
    redo     INTEGER NOT NULL DEFAULT 0,
    UNIQUE (batch_id, command)
  ) STRICT;

  -- The jobs that try unsaved settings on a file.
  CREATE TABLE batch_trials (
    job_id INTEGER PRIMARY KEY REFERENCES jobs ON DELETE CASCADE,
    -- The name that its batch has, or would get.
    batch  TEXT NOT NULL,
    folder TEXT NOT NULL,
    rel    TEXT NOT NULL
  ) STRICT;

  ALTER TABLE batches ADD COLUMN command_id INTEGER;
  ALTER TABLE batches ADD COLUMN folder_missing_at INTEGER;
  -- The user has dismissed the present absence of its folder, or the present warning.
  ALTER TABLE batches ADD COLUMN missing_dismissed INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE batches ADD COLUMN warning_dismissed INTEGER NOT NULL DEFAULT 0;
  -- An earlier format pruned the jobs of some failed files, and the user has not dismissed those failures.
  ALTER TABLE batches ADD COLUMN failures_pruned INTEGER NOT NULL DEFAULT 0;
  -- An earlier format stored an edit that did not reach the waiting jobs.
  ALTER TABLE batches ADD COLUMN jobs_outdated INTEGER NOT NULL DEFAULT 0;
  -- The batch's patterns have excluded the file since its present run began.
  ALTER TABLE batch_files ADD COLUMN unmatched INTEGER NOT NULL DEFAULT 0;
  -- The command of the file's latest run.
  ALTER TABLE batch_files ADD COLUMN command_id INTEGER;
  -- The job no longer stands for a file of its batch: the file has a newer job, is gone, or is excluded.
  ALTER TABLE jobs ADD COLUMN replaced INTEGER NOT NULL DEFAULT 0;

  CREATE TRIGGER count_done_added AFTER INSERT ON batch_files WHEN new.state = 'succeeded'
    BEGIN ${countDone('new', '+')} END;
  CREATE TRIGGER count_done_dropped AFTER DELETE ON batch_files WHEN old.state = 'succeeded'
    BEGIN ${countDone('old', '-')} END;
  CREATE TRIGGER count_done_moved AFTER UPDATE OF state, command_id ON batch_files
    WHEN 'succeeded' IN (old.state, new.state) BEGIN ${countDone('old', '-')} ${countDone('new', '+')} END;

  INSERT INTO batch_commands (batch_id, command) SELECT id, ${OF_BATCH} FROM batches;
  UPDATE batches SET command_id = (SELECT id FROM batch_commands WHERE batch_id = batches.id);
  INSERT OR IGNORE INTO batch_commands (batch_id, command)
    SELECT DISTINCT batch_id, ${commandIn('payload')} FROM ${FILES_WITH_JOBS};
  -- A file whose job was pruned is taken to have had the present command.
  UPDATE batch_files SET command_id = coalesce(
    (SELECT batch_commands.id FROM jobs JOIN batch_commands ON batch_commands.batch_id = batch_files.batch_id
     WHERE jobs.id = job_id AND command = iif(json_valid(payload), ${commandIn('payload')}, NULL)),
    (SELECT command_id FROM batches WHERE id = batch_id));

  UPDATE batches SET jobs_outdated = 1 WHERE state <> 'trial' AND EXISTS (
    SELECT 1 FROM ${FILES_WITH_JOBS}
    WHERE batch_id = batches.id AND batch_files.state IN ('pending', 'running')
      AND (batch_files.command_id <> batches.command_id OR queue <> coalesce(spec -> 'job' ->> 'queue', 'default')));

  UPDATE batches SET failures_pruned = EXISTS (
    SELECT 1 FROM batch_files WHERE batch_id = batches.id AND state = 'failed' AND job_id NOT IN (SELECT id FROM jobs));

  UPDATE jobs SET replaced = 1, dismissed = state = 'failed'
  WHERE batch IN (SELECT name FROM batches WHERE state <> 'trial') AND id NOT IN (SELECT job_id FROM batch_files);
  UPDATE batches SET jobs_outdated = 1 WHERE name IN (SELECT batch FROM jobs WHERE replaced AND state = 'pending');
  CREATE INDEX jobs_current_by_batch ON jobs (batch, state) WHERE batch IS NOT NULL AND replaced = 0;`;
