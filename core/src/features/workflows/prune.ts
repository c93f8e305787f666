import { setImmediate as nextTurn } from 'node:timers/promises';
import type { FinishedJob, QueueContext } from '../../queue/context.ts';
import { FAILURES_KEPT } from '../../queue/store/failures.ts';
import type { Retention } from '../../queue/store/prune.ts';
import { OWN_FAILURE } from './attention.ts';
import { REPEAT } from './history.ts';

const PER_TRANSACTION = 20;

const KEPT_FAILURES = `SELECT id FROM workflows WHERE ${OWN_FAILURE} ORDER BY id DESC LIMIT ${FAILURES_KEPT}`;

// A job that started a workflow shows that workflow's steps, and is retried through it.
const IS_NEEDED = `(
  finished_at IS NULL OR CASE WHEN job_id IS NOT NULL THEN EXISTS (SELECT 1 FROM jobs WHERE id = job_id)
                              WHEN ${OWN_FAILURE} THEN id IN (${KEPT_FAILURES}) ELSE 0 END)`;

// A workflow that repeats needs only the jobs of its latest run, and none while it waits for the next.
const NEEDS_STEP = `
  SELECT 1 AS value FROM workflows
  WHERE id = :workflowId AND job_id IS NOT :id AND state IN ('running', 'paused', 'failed', 'timed-out') AND ${IS_NEEDED}
    AND NOT EXISTS (SELECT 1 FROM workflow_timers WHERE workflow_id = workflows.id AND timer = '${REPEAT}')
    AND :id >= (SELECT data ->> 'jobId' FROM workflow_events
                WHERE workflow_id = workflows.id AND run = workflows.run AND type = 'step-started' AND instr(data, '"jobId"')
                ORDER BY id LIMIT 1)`;

/** Whether the job is a step of a workflow that is under way, or whose failure is still in sight. */
export function isNeededStep({ catalog }: QueueContext, { id, workflowId }: FinishedJob): boolean {
  return workflowId !== null && catalog.number(NEEDS_STEP, { id, workflowId }) !== null;
}

const CUT = `
  SELECT finished_at AS value FROM workflows WHERE finished_at IS NOT NULL ORDER BY finished_at DESC LIMIT 1 OFFSET ?`;

const OLDEST = `
  SELECT id, finished_at AS finishedAt, ${IS_NEEDED} AS needed FROM workflows INDEXED BY workflows_finished
  WHERE finished_at < ? AND (finished_at, id) > (?, ?) ORDER BY finished_at, id LIMIT ${PER_TRANSACTION}`;

/** Removes finished workflows, a few to a transaction, with the same retention as jobs. */
export async function pruneWorkflows(
  { catalog, now }: QueueContext,
  { maxAgeMs, maxJobs }: Retention,
  stopping: AbortSignal,
): Promise<void> {
  const before = Math.max(now() - maxAgeMs, catalog.number(CUT, maxJobs) ?? 0);
  const oldest = catalog.sql<{ id: number; finishedAt: number; needed: number }>(OLDEST);
  for (let after = [Number.MIN_SAFE_INTEGER, 0]; !stopping.aborted; await nextTurn()) {
    const last = catalog.transact(() => {
      const found = oldest.all(before, ...after);
      for (const { id } of found.filter(({ needed }) => !needed)) {
        catalog.sql('DELETE FROM workflow_timers WHERE workflow_id = ?').run(id);
        catalog.sql('DELETE FROM workflows WHERE id = ?').run(id);
        catalog.mark('workflows');
      }
      return found[PER_TRANSACTION - 1];
    });
    if (!last) return;
    after = [last.finishedAt, last.id];
  }
}
