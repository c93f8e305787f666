import type { QueueContext } from '../../queue/context.ts';
import type { Retention } from '../../queue/store/prune.ts';

const PER_TRANSACTION = 20;

const OLD = `
  SELECT id FROM workflows WHERE finished_at < max(:before, coalesce(
    (SELECT finished_at FROM workflows WHERE finished_at IS NOT NULL ORDER BY finished_at DESC LIMIT 1 OFFSET :kept), 0))
  ORDER BY finished_at LIMIT ${PER_TRANSACTION}`;

/** Removes a few finished workflows, using the same retention as jobs. Returns how many it removed. */
export function pruneWorkflows({ catalog, now }: QueueContext, { maxAgeMs, maxJobs }: Retention): number {
  return catalog.transact(() => {
    const old = catalog.sql<{ id: number }>(OLD).all({ before: now() - maxAgeMs, kept: maxJobs });
    for (const { id } of old) {
      catalog.sql('DELETE FROM workflow_timers WHERE workflow_id = ?').run(id);
      catalog.sql('DELETE FROM workflows WHERE id = ?').run(id);
      catalog.mark('workflows');
    }
    return old.length;
  });
}
