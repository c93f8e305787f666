/** Set when a job's schedule or batch changes during its run. The job takes the change if it goes back to its queue. */
export const OUTDATED_RUNS = 'ALTER TABLE runs ADD COLUMN outdated INTEGER NOT NULL DEFAULT 0;';
