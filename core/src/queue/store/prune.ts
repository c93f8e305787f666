import { setImmediate as nextTurn } from 'node:timers/promises';
import { readSettings } from '../../catalog/settings.ts';
import { askPolicies, type FinishedJob, type QueueContext } from '../context.ts';
import { countJobs } from './backlog.ts';
import { canComeBack } from './dependency-cancels.ts';
import { shareOut } from './fair-shares.ts';

export interface Retention {
  /** Finished jobs older than this are removed: 30 days by default. */
  maxAgeMs: number;
  /** Finished jobs beyond this count are removed too, the oldest of the largest sources first: 100,000 by default. */
  maxJobs: number;
}

export function readRetention({ catalog }: QueueContext): Retention {
  const { keepForMs, keepJobs } = readSettings(catalog);
  return { maxAgeMs: keepForMs, maxJobs: keepJobs };
}

/** How many jobs one transaction looks at. */
export const PRUNE_BATCH = 500;
const COUNTED_AT_ONCE = 5000;

const FINISHED_JOB = 'id, state, queue, schedule, batch, workflow_id AS workflowId, dismissed';

// Failures are counted apart, so that the successes of their own source cannot push them out either.
const SOURCE = `(state = 'failed') || coalesce('s' || schedule, 'b' || batch, iif(workflow_id IS NULL, 'q', 'w') || queue)`;

const COUNT_SOURCES = `
  SELECT ${SOURCE} AS source, count(finished_at) AS total, max(id) AS lastId
  FROM (SELECT id, state, queue, schedule, batch, workflow_id, finished_at FROM jobs WHERE id > ? ORDER BY id LIMIT ${COUNTED_AT_ONCE})
  GROUP BY source`;

/** How many of its oldest jobs each source has beyond its share of `maxJobs`. */
async function countSurplus(
  context: QueueContext,
  maxJobs: number,
  stopping: AbortSignal,
): Promise<Map<string, number>> {
  const { succeeded, failed, cancelled } = countJobs(context);
  if (succeeded + failed + cancelled <= maxJobs) return new Map();

  const count = context.catalog.sql<{ source: string; total: number; lastId: number }>(COUNT_SOURCES);
  const totals = new Map<string, number>();
  for (let afterId = 0; !stopping.aborted; await nextTurn()) {
    const rows = count.all(afterId).sort((a, b) => a.lastId - b.lastId);
    if (rows.length === 0) break;
    for (const { source, total, lastId } of rows) {
      const sum = (totals.get(source) ?? 0) + total;
      // Added anew, so that the map ends with the sources that were active last.
      totals.delete(source);
      totals.set(source, sum);
      afterId = lastId;
    }
  }
  const shares = shareOut(maxJobs, [...totals.values()]);
  const surplus = [...totals].map(
    ([source, total], index) => [source, total - (shares[index] ?? 0)] as const,
  );
  return new Map(surplus.filter(([, jobs]) => jobs > 0));
}

type Candidate = FinishedJob & { source: string; finishedAt: number };

const OLDEST = `
  SELECT ${FINISHED_JOB}, ${SOURCE} AS source, finished_at AS finishedAt FROM jobs INDEXED BY jobs_finished
  WHERE finished_at IS NOT NULL AND (finished_at, id) > (?, ?) ORDER BY finished_at, id LIMIT ${PRUNE_BATCH}`;

const isNeeded = (context: QueueContext, job: FinishedJob): boolean =>
  askPolicies(context, (policy) => policy.restsOn?.(job)) ??
  (job.state === 'cancelled' && canComeBack(context, job.id));

/** Whether this is the latest run of a failed job that is never pruned, so that its output is worth keeping too. */
export function isNeededFailure(context: QueueContext, runId: number): boolean {
  const ofRun = `
    SELECT ${FINISHED_JOB} FROM jobs
    WHERE id = (SELECT job_id FROM runs WHERE id = :runId) AND run_id = :runId AND state = 'failed'`;
  const job = context.catalog.sql<FinishedJob>(ofRun).get({ runId });
  return job !== undefined && isNeeded(context, job);
}

/**
 * Removes finished jobs with their runs and journal, a few to a transaction, and returns how many. A job that a feature
 * rests on stays, in addition to its source's share.
 */
export async function pruneJobs(
  context: QueueContext,
  { maxAgeMs, maxJobs }: Retention,
  stopping: AbortSignal,
): Promise<number> {
  const { catalog } = context;
  const before = context.now() - maxAgeMs;
  const surplus = await countSurplus(context, maxJobs, stopping);

  const isDue = ({ source, finishedAt }: Candidate): boolean => {
    const left = surplus.get(source) ?? 0;
    if (left > 1) surplus.set(source, left - 1);
    else surplus.delete(source);
    return left > 0 || finishedAt < before;
  };

  let removed = 0;
  for (let after = [Number.MIN_SAFE_INTEGER, 0]; !stopping.aborted; await nextTurn()) {
    const last = catalog.transact(() => {
      const oldest = catalog.sql<Candidate>(OLDEST).all(...after);
      // One at a time, so that a chain of cancelled jobs goes in the same pruning as the job at its top.
      for (const job of oldest) {
        if (!isDue(job) || isNeeded(context, job)) continue;
        catalog.sql('DELETE FROM jobs WHERE id = ?').run(job.id);
        catalog.mark('jobs');
        removed += 1;
      }
      return oldest[PRUNE_BATCH - 1];
    });
    if (!last || (surplus.size === 0 && last.finishedAt >= before)) break;
    after = [last.finishedAt, last.id];
  }
  return removed;
}
