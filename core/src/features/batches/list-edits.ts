import type { QueueContext } from '../../queue/context.ts';
import { dropFiles } from './drop-unmatched.ts';
import type { BatchRow } from './store.ts';
import { createLineCheck } from './list-chunks.ts';

const UNDONE = `SELECT rel FROM batch_files WHERE batch_id = ? AND state <> 'succeeded'`;

/**
 * After an edit, inside its transaction: drops the undone lines that now lack a column or make no address, which would
 * otherwise run with a placeholder left in. The next pass reports them.
 */
export function dropUnfitLines(context: QueueContext, { id, spec }: BatchRow): void {
  if (spec.colsep === undefined && !spec.job.http) return;
  const check = createLineCheck(spec);
  const unfit: string[] = [];
  for (const { rel } of context.catalog.sql<{ rel: string }>(UNDONE).iterate(id))
    if (check(rel)) unfit.push(rel);
  dropFiles(context, id, unfit, 'The line no longer fits the command or request of its batch');
}
