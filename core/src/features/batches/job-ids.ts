import { isList, MAX_PAGE, type Input, type Output } from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import { listLineJobIds } from './lists/job-ids.ts';
import { requireBatch } from './store.ts';

const IN_ORDER = `
  SELECT rel, jobs.id FROM batch_files LEFT JOIN jobs ON jobs.id = job_id
  WHERE batch_id = ? AND rel > ? ORDER BY rel LIMIT ${MAX_PAGE}`;

export function listJobIds(
  context: QueueContext,
  { name, cursor = '' }: Input<'batches.jobIds'>,
): Output<'batches.jobIds'> {
  const batch = requireBatch(context, name);
  if (isList(batch.spec)) return listLineJobIds(context, batch.id, cursor);
  const rows = context.catalog.sql<{ rel: string; id: number | null }>(IN_ORDER).all(batch.id, cursor);
  return { items: rows.map(({ id }) => id), next: rows[MAX_PAGE - 1]?.rel ?? null };
}
