import { IDLE_TABLES } from './idle-tables.ts';
import { JOB_FOLLOWERS } from './job-followers.ts';
import { QUEUE_TABLES } from './queue-tables.ts';
import { REMOTE_TABLES } from './remote-tables.ts';
import { SCHEDULE_TABLES } from './schedule-tables.ts';
import { WORKFLOW_TABLES } from './workflow-tables.ts';

/** Marks a SQLite file as a catalog: "Lull" in ASCII. */
export const APPLICATION_ID = 0x4c756c6c;

/** A catalog's `user_version` says how many of these it has had. A released one is never edited. */
export const MIGRATIONS: readonly string[] = [
  QUEUE_TABLES + SCHEDULE_TABLES + IDLE_TABLES + WORKFLOW_TABLES + REMOTE_TABLES + JOB_FOLLOWERS,
];
