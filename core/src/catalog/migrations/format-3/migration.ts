import type { Database } from 'better-sqlite3';
import { giveChecksVariables } from './check-variables.ts';
import { DRAINS_AND_KEYS } from './drains-and-keys.ts';
import { BATCH_STATES } from './batch-states.ts';
import { ACTIVE_TIME } from './active-time.ts';
import { DISMISSED_FAILURES } from './dismissed-failures.ts';
import { GATED_LANES } from './gated-lanes.ts';
import { MOUNT_POINTS } from './mount-points.ts';
import { NOTICE_CHANNELS } from './notice-channels.ts';
import { MOVED_FILES } from './moved-files.ts';
import { OUTDATED_RUNS } from './outdated-runs.ts';
import { SCHEDULES } from './schedules.ts';
import { WORKFLOW_COLUMNS } from './workflows.ts';

/** One part for each folder that owns tables. */
const PARTS: readonly (string | ((db: Database) => void))[] = [
  ACTIVE_TIME,
  DISMISSED_FAILURES,
  GATED_LANES,
  giveChecksVariables,
  MOUNT_POINTS,
  MOVED_FILES,
  OUTDATED_RUNS,
  NOTICE_CHANNELS,
  SCHEDULES,
  WORKFLOW_COLUMNS,
  DRAINS_AND_KEYS,
  BATCH_STATES,
];

export function migrateToFormat3(db: Database): void {
  for (const part of PARTS) {
    if (typeof part === 'string') db.exec(part);
    else part(db);
  }
}
