import type { FinishedJob, QueueContext } from '../../queue/context.ts';
import { FAILURES_KEPT } from '../../queue/store/failures.ts';

// A job that outlived its schedule or batch has nothing else to report it. A step's failure is its workflow's.
const OTHER_FAILURES = `
  FROM jobs INDEXED BY jobs_undismissed
  WHERE state = 'failed' AND dismissed = 0 AND (workflow_id IS NULL OR kind = 'workflow')
    AND (schedule IS NULL OR NOT EXISTS (SELECT 1 FROM schedules WHERE name = jobs.schedule AND jobs_after < jobs.id))
    AND (batch IS NULL OR NOT EXISTS (SELECT 1 FROM batches WHERE name = jobs.batch AND state <> 'trial'))`;

/** The failed jobs that are not dismissed, and that no schedule, batch or workflow answers for. */
export function countOtherFailures({ catalog }: QueueContext): { total: number; jobId: number | null } {
  const count = `SELECT count(*) AS total, max(id) AS jobId ${OTHER_FAILURES}`;
  return catalog.sql<{ total: number; jobId: number | null }>(count).get() ?? { total: 0, jobId: null };
}

export function listOtherFailures({ catalog }: QueueContext): number[] {
  return catalog.sql<number>(`SELECT id ${OTHER_FAILURES}`).pluck().all();
}

/** The newest of those failures, which pruning keeps. They are read once for each transaction of a pruning. */
export class KeptFailures {
  readonly #context: QueueContext;
  #ids: Set<number> | null = null;

  constructor({ context }: { context: QueueContext }) {
    this.#context = context;
  }

  has({ id, state, dismissed }: FinishedJob): boolean {
    if (state !== 'failed' || dismissed) return false;
    if (!this.#ids) {
      const newest = `SELECT id ${OTHER_FAILURES} ORDER BY id DESC LIMIT ${FAILURES_KEPT}`;
      this.#ids = new Set(this.#context.catalog.sql<number>(newest).pluck().all());
      queueMicrotask(() => (this.#ids = null));
    }
    return this.#ids.has(id);
  }
}
