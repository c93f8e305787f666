export const HALTS = `
  -- For a batch that has haltAfter: the jobs that have failed, and that have failed or succeeded, since its count began.
  ALTER TABLE batches ADD COLUMN halt_failed INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE batches ADD COLUMN halt_ended INTEGER NOT NULL DEFAULT 0;
  CREATE TRIGGER count_towards_halt AFTER UPDATE OF state ON batch_files
    WHEN old.state IN ('pending', 'running') AND new.state IN ('succeeded', 'failed')
    BEGIN
      UPDATE batches SET halt_failed = halt_failed + (new.state = 'failed'), halt_ended = halt_ended + 1
      WHERE id = new.batch_id AND spec ->> 'haltAfter' IS NOT NULL;
    END;`;
