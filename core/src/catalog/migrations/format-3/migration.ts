import type { Database } from 'better-sqlite3';
import { OUTDATED_RUNS } from './outdated-runs.ts';
import { SCHEDULES } from './schedules.ts';

/** One part for each folder that owns tables. */
const PARTS: readonly (string | ((db: Database) => void))[] = [OUTDATED_RUNS, SCHEDULES];

export function migrateToFormat3(db: Database): void {
  for (const part of PARTS) {
    if (typeof part === 'string') db.exec(part);
    else part(db);
  }
}
