import type { QueueContext } from '../context.ts';
import { cancelPending } from './job-actions.ts';

// A replaced job's failure asks for no attention, since the file's present state is elsewhere.
const REPLACE = `UPDATE jobs SET replaced = 1, dismissed = state = 'failed'`;

/** Records that a job no longer stands for a file of its batch. If it waits, it is cancelled for this reason. */
export function markReplaced(context: QueueContext, id: number, reason: string): void {
  cancelPending(context, id, 'cancelled', reason);
  context.catalog.sql(`${REPLACE} WHERE id = ?`).run(id);
  context.catalog.mark('jobs');
}

const OF_BATCH = 'batch = :batch AND replaced = 0 AND id NOT IN (SELECT value FROM json_each(:except))';

/** The same for all jobs that carry a batch's name, but those in `except`. */
export function markAllReplaced(
  context: QueueContext,
  batch: string,
  except: number[],
  reason: string,
): void {
  const { catalog } = context;
  const parameters = { batch, except: JSON.stringify(except) };
  const waiting = catalog.sql<number>(`SELECT id FROM jobs WHERE ${OF_BATCH} AND state = 'pending'`).pluck();
  for (const id of waiting.all(parameters)) cancelPending(context, id, 'cancelled', reason);
  if (catalog.sql(`${REPLACE} WHERE ${OF_BATCH}`).run(parameters).changes > 0) catalog.mark('jobs');
}
