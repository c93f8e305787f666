export const BATCH_RESULTS = `
  -- The files that a batch has made. A row outlives its file's record and the template that named it.
  CREATE TABLE batch_results (
    -- 0 for the trials of a batch that is not saved yet, which are known by their folder.
    batch_id     INTEGER NOT NULL,
    path         TEXT NOT NULL,
    -- The file or line that it was made of.
    rel          TEXT NOT NULL,
    stamp        TEXT NOT NULL,
    trial_folder TEXT CHECK ((trial_folder IS NOT NULL) = (batch_id = 0)),
    PRIMARY KEY (batch_id, path)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX batch_results_by_rel ON batch_results (batch_id, rel);
  CREATE INDEX batch_results_by_stamp ON batch_results (batch_id, stamp);

  -- Where the result of each file of a batch would go. It is only an index: the rows that matter are checked again.
  CREATE TABLE batch_targets (
    batch_id    INTEGER NOT NULL REFERENCES batches ON DELETE CASCADE,
    -- The result's real path, without regard to case and composition.
    key         TEXT NOT NULL,
    is_filtered INTEGER NOT NULL,
    rel         TEXT NOT NULL,
    PRIMARY KEY (batch_id, key, is_filtered, rel)
  ) STRICT, WITHOUT ROWID;

  -- The scan for which batch_targets was filled.
  ALTER TABLE batches ADD COLUMN targets_pass INTEGER;
  -- How many refused files the user has dismissed.
  ALTER TABLE batches ADD COLUMN refusals_dismissed INTEGER NOT NULL DEFAULT 0;
  -- How many of the files or lines that a pass left out were refused.
  ALTER TABLE batch_passes ADD COLUMN refused INTEGER NOT NULL DEFAULT 0;`;
