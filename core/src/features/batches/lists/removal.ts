import { setImmediate as nextTurn } from 'node:timers/promises';
import { MINUTE } from '../../../contract/index.ts';
import type { QueueContext } from '../../../queue/context.ts';
import type { Runtime } from '../../../queue/runtime/runtime.ts';
import { successResult, type TimerResult } from '../../../timers/timer-result.ts';
import { withRetry } from '../../../timers/with-retry.ts';

const REMOVED_AT_ONCE = 2000;
/** A client has the whole list before it sends the first piece, so one that is silent for this long has gone. */
const ABANDONED_AFTER_MS = 2 * MINUTE;
const SWEEP = 'abandoned lists';

const REMOVE_SOME = `
  DELETE FROM batch_lines WHERE list_id = :id
  AND number IN (SELECT number FROM batch_lines WHERE list_id = :id LIMIT ${REMOVED_AT_ONCE})`;

/** Removes the lists for which `condition` holds, over several commits. Each is marked first, so that no batch takes half. */
async function removeLists(
  { catalog }: QueueContext,
  condition: string,
  ...parameters: unknown[]
): Promise<void> {
  const mark = catalog
    .sql<number>(`UPDATE batch_lists SET replaced = 1 WHERE ${condition} RETURNING id`)
    .pluck();
  for (const id of catalog.transact(() => mark.all(...parameters))) {
    const removeNext = (): boolean => {
      if (catalog.sql(REMOVE_SOME).run({ id }).changes === REMOVED_AT_ONCE) return true;
      catalog.sql('DELETE FROM batch_lists WHERE id = ?').run(id);
      return false;
    };
    while (catalog.db.open && catalog.transact(removeNext)) await nextTurn();
  }
}

/** Does nothing to a list that a batch has taken. */
export const discardList = (context: QueueContext, id: number): Promise<void> =>
  removeLists(context, 'id = ? AND batch_id IS NULL', id);

export const removeReplacedLists = (context: QueueContext, batchId: number): Promise<void> =>
  removeLists(context, 'batch_id = ? AND replaced', batchId);

const ANY_LOOSE = 'SELECT 1 AS value FROM batch_lists WHERE batch_id IS NULL LIMIT 1';

/** Removes the lists of removed batches, and what a killed client or a crash left. Returns whether any is still arriving. */
export async function removeAbandonedLists(context: QueueContext): Promise<boolean> {
  const { catalog } = context;
  if (!catalog.number(ANY_LOOSE)) return false;
  const isAbandoned = `batch_id IS NULL AND (replaced OR abs(? - received_at) >= ${ABANDONED_AFTER_MS})`;
  await removeLists(context, isAbandoned, context.now());
  return catalog.db.open && catalog.number(ANY_LOOSE) !== null;
}

/** Call in the transaction that deletes the batch, and `removeAbandonedLists` after it. */
export function abandonLists({ catalog }: QueueContext, batchId: number): void {
  catalog.sql('UPDATE batch_lists SET replaced = 1 WHERE batch_id = ?').run(batchId);
}

/** For a host: repeats `removeAbandonedLists` for as long as a list is arriving. */
export function sweepLists({ context, timers }: Runtime): void {
  const sweep = async (): Promise<TimerResult> =>
    successResult(
      0,
      (await removeAbandonedLists(context)) ? { type: 'recur', afterMs: MINUTE } : { type: 'stop' },
    );
  if (context.catalog.number(ANY_LOOSE) && !timers.ensure(SWEEP, withRetry(sweep)))
    timers.request(SWEEP, context.now() + MINUTE);
}
