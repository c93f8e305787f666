import type { Database } from 'better-sqlite3';

/** One part for each folder that owns tables. */
const PARTS: readonly (string | ((db: Database) => void))[] = [];

export function migrateToFormat3(db: Database): void {
  for (const part of PARTS) {
    if (typeof part === 'string') db.exec(part);
    else part(db);
  }
}
