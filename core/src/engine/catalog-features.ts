import { batchListeners } from '../features/batches/listeners.ts';
import type { Feature } from '../features/feature.ts';
import { hookListeners } from '../features/hooks/listeners.ts';
import { idleListeners } from '../features/idle/listeners.ts';
import { noticeListeners } from '../features/notices/listeners.ts';
import { pingListeners } from '../features/pings/listeners.ts';
import { presenceListeners } from '../features/presence/listeners.ts';
import { receiptListeners } from '../features/receipts/listeners.ts';
import { restoreListeners } from '../features/restores/listeners.ts';
import { scheduleListeners } from '../features/schedules/listeners.ts';
import { workflowListeners } from '../features/workflows/listeners.ts';

/**
 * The features for every process that opens a catalog, including the library. Any of them can change a job, and each
 * feature's tables must be updated in the same commit.
 */
export const CATALOG_FEATURES: readonly Feature<unknown>[] = [
  scheduleListeners,
  batchListeners,
  idleListeners,
  noticeListeners,
  workflowListeners,
  presenceListeners,
  restoreListeners,
  hookListeners,
  pingListeners,
  receiptListeners,
];
