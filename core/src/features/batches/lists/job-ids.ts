import { MAX_PAGE, type Output } from '../../../contract/index.ts';
import type { QueueContext } from '../../../queue/context.ts';

const IN_ORDER = `
  SELECT list_id || ':' || number AS place, jobs.id
  FROM batch_lists AS list CROSS JOIN batch_lines ON list_id = list.id
  CROSS JOIN batch_files ON batch_files.batch_id = list.batch_id AND rel = line LEFT JOIN jobs ON jobs.id = job_id
  WHERE list.batch_id = :batchId AND NOT list.replaced AND list.id >= :listId
    AND number > iif(list.id = :listId, :number, 0)
  ORDER BY list.id, number LIMIT ${MAX_PAGE}`;

/** The present job of each line that is on the list, in its order. */
export function listLineJobIds(
  { catalog }: QueueContext,
  batchId: number,
  cursor: string,
): Output<'batches.jobIds'> {
  const [listId = 0, number = 0] = cursor.split(':').map(Number);
  const rows = catalog.sql<{ place: string; id: number | null }>(IN_ORDER).all({ batchId, listId, number });
  return { items: rows.map(({ id }) => id), next: rows[MAX_PAGE - 1]?.place ?? null };
}
