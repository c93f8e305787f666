/** Null where a run was not measured, as in every earlier format. */
export const USAGE = `
  ALTER TABLE runs ADD COLUMN cpu_ms INTEGER;
  ALTER TABLE runs ADD COLUMN peak_bytes INTEGER;`;
