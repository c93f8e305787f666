import { readSettings } from '../../catalog/settings.ts';
import { countJobs } from './backlog.ts';
import type { QueueContext } from '../context.ts';

export interface Retention {
  /** Finished jobs older than this are removed: 30 days by default. */
  maxAgeMs: number;
  /** The oldest finished jobs beyond this count are removed too: 100,000 by default. */
  maxJobs: number;
}

export function readRetention({ catalog }: QueueContext): Retention {
  const { keepForMs, keepJobs } = readSettings(catalog);
  return { maxAgeMs: keepForMs, maxJobs: keepJobs };
}

export const PRUNE_BATCH = 500;

const REMOVE = `
  DELETE FROM jobs WHERE id IN (
    SELECT id FROM jobs INDEXED BY jobs_finished WHERE finished_at < ? ORDER BY finished_at LIMIT ?)`;

/** Removes one small batch of finished jobs, with their runs and journal. Returns how many. */
export function pruneBatch(context: QueueContext, { maxAgeMs, maxJobs }: Retention): number {
  const { catalog } = context;
  return catalog.transact(() => {
    const aged = catalog.sql(REMOVE).run(context.now() - maxAgeMs, PRUNE_BATCH).changes;
    const { succeeded, failed, cancelled } = countJobs(context);
    const excess = Math.min(succeeded + failed + cancelled - maxJobs, PRUNE_BATCH - aged);
    const removed =
      aged + (excess > 0 ? catalog.sql(REMOVE).run(Number.MAX_SAFE_INTEGER, excess).changes : 0);
    if (removed > 0) catalog.mark('jobs');
    return removed;
  });
}
