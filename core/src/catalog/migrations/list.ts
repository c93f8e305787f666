import type { Database } from 'better-sqlite3';
import { IDLE_TABLES } from './format-1/idle-tables.ts';
import { JOB_FOLLOWERS } from './format-1/job-followers.ts';
import { QUEUE_TABLES } from './format-1/queue-tables.ts';
import { REMOTE_TABLES } from './format-1/remote-tables.ts';
import { SCHEDULE_TABLES } from './format-1/schedule-tables.ts';
import { WORKFLOW_TABLES } from './format-1/workflow-tables.ts';
import { migrateToFormat2 } from './format-2/migration.ts';
import { migrateToFormat3 } from './format-3/migration.ts';
import { FORMAT_4 } from './format-4/migration.ts';
import { FORMAT_5 } from './format-5/migration.ts';
import { FORMAT_6 } from './format-6/migration.ts';
import { migrateToFormat7 } from './format-7/migration.ts';

/** Marks a SQLite file as a catalog: "Lull" in ASCII. */
export const APPLICATION_ID = 0x4c756c6c;

/** Runs inside the transaction that sets the new format. */
export type Migration = string | ((db: Database) => void);

/** A catalog's `user_version` says how many of these it has had. A released one is never edited. */
export const MIGRATIONS: readonly Migration[] = [
  QUEUE_TABLES + SCHEDULE_TABLES + IDLE_TABLES + WORKFLOW_TABLES + REMOTE_TABLES + JOB_FOLLOWERS,
  migrateToFormat2,
  migrateToFormat3,
  FORMAT_4,
  FORMAT_5,
  FORMAT_6,
  migrateToFormat7,
];
