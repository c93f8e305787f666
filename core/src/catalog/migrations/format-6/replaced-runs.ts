export const REPLACED_RUNS = `
  -- The job that took the place of the latest run that overlap "replace" cancelled.
  ALTER TABLE schedules ADD COLUMN replacement_job INTEGER;`;
