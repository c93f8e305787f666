import { backupStartersFeature } from '../features/backup-starters/feature.ts';
import { batchesFeature } from '../features/batches/feature.ts';
import { commandsFeature } from '../features/commands/feature.ts';
import { configFeature } from '../features/config/feature.ts';
import { hooksFeature } from '../features/hooks/feature.ts';
import { idempotencyFeature } from '../features/idempotency/feature.ts';
import { idleFeature } from '../features/idle/feature.ts';
import { jobsFeature } from '../features/jobs/feature.ts';
import { logFeature } from '../features/log/feature.ts';
import { mountsFeature } from '../features/mounts/feature.ts';
import { needsFeature } from '../features/needs/feature.ts';
import { noticesFeature } from '../features/notices/feature.ts';
import { overviewFeature } from '../features/overview/feature.ts';
import { pingsFeature } from '../features/pings/feature.ts';
import { planningFeature } from '../features/planning/feature.ts';
import { presenceFeature } from '../features/presence/feature.ts';
import { receiptsFeature } from '../features/receipts/feature.ts';
import { rehearsalFeature } from '../features/rehearsal/feature.ts';
import { remoteFeature } from '../features/remote/feature.ts';
import { scheduleEventsFeature } from '../features/schedule-events/feature.ts';
import { schedulesFeature } from '../features/schedules/feature.ts';
import { searchFeature } from '../features/search/feature.ts';
import { upkeepFeature } from '../features/upkeep/feature.ts';
import { weekFeature } from '../features/week/feature.ts';
import { workflowsFeature } from '../features/workflows/feature.ts';
import { CATALOG_FEATURES } from './catalog-features.ts';

/** All the features, for the process that holds the data folder. A host starts them in this order. */
export const OWNER_FEATURES = [
  commandsFeature,
  needsFeature,
  mountsFeature,
  scheduleEventsFeature,
  schedulesFeature,
  idleFeature,
  batchesFeature,
  remoteFeature,
  jobsFeature,
  noticesFeature,
  pingsFeature,
  presenceFeature,
  weekFeature,
  rehearsalFeature,
  workflowsFeature,
  hooksFeature,
  receiptsFeature,
  overviewFeature,
  searchFeature,
  planningFeature,
  configFeature,
  backupStartersFeature,
  upkeepFeature,
  idempotencyFeature,
  logFeature,
  ...CATALOG_FEATURES,
] as const;
