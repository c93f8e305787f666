/** `hours` is a JSON list of texts. */
export const HOURS = `
  ALTER TABLE queues ADD COLUMN hours TEXT NOT NULL DEFAULT '[]';
  ALTER TABLE queues ADD COLUMN ignore_inhibitors INTEGER NOT NULL DEFAULT 0;`;
