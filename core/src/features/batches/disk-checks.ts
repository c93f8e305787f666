import { SECOND } from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import type { Runtime } from '../../queue/runtime/runtime.ts';
import { successResult, type TimerResult } from '../../timers/timer-result.ts';
import { withRetry } from '../../timers/with-retry.ts';
import { checkFolder } from './folder-presence.ts';
import { forgetGoneFiles } from './gone-files.ts';
import { selectBatches, type BatchRow } from './store.ts';

const CHECK = 'batch folders';
const WITH_WORK_MS = 5 * SECOND;
const AT_REST_MS = 60 * SECOND;
/** With more failed and cancelled files than this, only a pass, a retry or a recovery looks for each. */
const MAX_POLLED_FILES = 1000;

const HAS_WORK = `pending + running > 0 OR scanning OR (state = 'active' AND spec ->> 'watch')`;
const IS_UNDONE = `state <> 'trial' AND (${HAS_WORK} OR failed + cancelled > 0)`;

/** Brings batches that have undone files up to date with the disk: is the folder there, and are those files? */
export async function checkDisk(context: QueueContext, maxFiles = MAX_POLLED_FILES): Promise<BatchRow[]> {
  const batches = selectBatches(context, IS_UNDONE);
  await Promise.all(
    batches.map(async (batch) => {
      const isThere = await checkFolder(context, batch);
      if (isThere && batch.failed + batch.cancelled <= maxFiles) await forgetGoneFiles(context, batch);
    }),
  );
  return batches;
}

/** Repeats `checkDisk` for as long as any batch has undone files. */
export function startDiskChecks({ catalog, clock, context, timers }: Runtime): void {
  let filesCheckedAt = clock.now();
  const check = async (): Promise<TimerResult> => {
    const checksFiles = Math.abs(clock.now() - filesCheckedAt) >= AT_REST_MS;
    if (checksFiles) filesCheckedAt = clock.now();
    const batches = await checkDisk(context, checksFiles ? MAX_POLLED_FILES : 0);
    const isAwaited = batches.some(
      (batch) => batch.pending + batch.scanning > 0 || batch.folderMissingAt !== null,
    );
    const afterMs = isAwaited ? WITH_WORK_MS : AT_REST_MS;
    return successResult(batches.length, batches.length > 0 ? { type: 'recur', afterMs } : { type: 'stop' });
  };
  timers.ensure(CHECK, withRetry(check), { initialDelayMs: WITH_WORK_MS });
  catalog.onChange((topic) => topic === 'batches' && timers.request(CHECK, clock.now() + WITH_WORK_MS));
}
