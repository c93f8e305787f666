import type { QueueContext } from '../context.ts';
import { dismissCancels } from './dependency-cancels.ts';
import { writeJournal } from './journal.ts';

/** Of the failures that belong to no schedule or batch and are not dismissed, this many are never pruned. */
export const FAILURES_KEPT = 100;

const DISMISS = `UPDATE jobs SET dismissed = 1 WHERE id = ? AND state = 'failed' AND dismissed = 0`;

/** Stops a failed job from asking for attention until it fails again. Returns false if it did not ask for any. */
export function dismissFailure(context: QueueContext, id: number): boolean {
  return context.catalog.transact(() => {
    if (context.catalog.sql(DISMISS).run(id).changes === 0) return false;
    writeJournal(context, id, 'dismissed', null);
    dismissCancels(context, { jobId: id });
    return true;
  });
}

/** Dismisses every failure of a schedule or batch, as its removal does. Returns how many. */
export function dismissFailuresOf(
  { catalog }: QueueContext,
  source: 'schedule' | 'batch',
  name: string,
): number {
  const dismiss = `
    UPDATE jobs INDEXED BY jobs_by_${source} SET dismissed = 1 WHERE ${source} = ? AND state = 'failed' AND dismissed = 0`;
  return catalog.transact(() => {
    catalog.mark('jobs');
    return catalog.sql(dismiss).run(name).changes;
  });
}
