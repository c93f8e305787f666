/** Null where a run was not measured, as in every earlier format. */
export const ACTIVE_TIME = 'ALTER TABLE runs ADD COLUMN active_ms INTEGER;';
