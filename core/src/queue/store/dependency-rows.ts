import { batchTarget, type AfterTarget } from '../../contract/index.ts';
import type { QueueContext } from '../context.ts';

/** How the other job or pass has ended. Null while it has not. */
export type DependencyOutcome = 'succeeded' | 'failed' | 'cancelled' | null;

export interface DependencyRow {
  /** With `batch`: the job that is to begin the pass, until it has. */
  otherId: number | null;
  batch: string | null;
  /** Null once the batch has been removed. */
  batchId: number | null;
  anyEnding: number;
  outcome: DependencyOutcome;
}

const ROWS = `
  SELECT other_id AS otherId, batch, batch_id AS batchId, any_ending AS anyEnding, outcome
  FROM dependencies INDEXED BY dependencies_by_job WHERE job_id = ?`;

/** SQL for a row of `dependencies`: the success that it waits for has not come. */
export const IS_BROKEN = `outcome IN ('failed', 'cancelled') AND any_ending = 0`;

export const isBroken = ({ outcome, anyEnding }: DependencyRow): boolean =>
  !anyEnding && (outcome === 'failed' || outcome === 'cancelled');

/** SQL for a row of `jobs`: some job depends on it. */
export const IS_AWAITED = 'EXISTS (SELECT 1 FROM dependencies WHERE other_id = jobs.id)';

export const targetOf = ({ otherId, batch }: Pick<DependencyRow, 'otherId' | 'batch'>): AfterTarget =>
  batch === null ? (otherId ?? 0) : batchTarget(batch);

/** In the order that they were given. */
export function listDependencies({ catalog }: QueueContext, jobId: number): DependencyRow[] {
  return catalog.sql<DependencyRow>(`${ROWS} ORDER BY rowid`).all(jobId);
}

export function findBroken({ catalog }: QueueContext, jobId: number): DependencyRow | undefined {
  return catalog.sql<DependencyRow>(`${ROWS} AND ${IS_BROKEN} ORDER BY rowid LIMIT 1`).get(jobId);
}

/** The first dependency that has not ended. */
export function findUnmet({ catalog }: QueueContext, jobId: number): DependencyRow | undefined {
  return catalog.sql<DependencyRow>(`${ROWS} AND outcome IS NULL LIMIT 1`).get(jobId);
}

const OUTCOME = `
  SELECT iif(finished_at IS NULL, NULL, state) AS outcome, replaced_by AS replacedBy FROM jobs WHERE id = ?`;

export function readOutcome(
  { catalog }: QueueContext,
  jobId: number,
): { outcome: DependencyOutcome; replacedBy: number | null } | undefined {
  return catalog.sql<{ outcome: DependencyOutcome; replacedBy: number | null }>(OUTCOME).get(jobId);
}

// UNION visits each job once. A dependency that is met counts too, since a retry would make it wait again.
const WAITS_FOR = `
  WITH RECURSIVE later (id) AS (
    SELECT :first UNION SELECT job_id FROM later CROSS JOIN dependencies ON other_id = later.id)
  SELECT id FROM later`;

/** The job, and every job that waits for it, however indirectly. */
export function listDownstream({ catalog }: QueueContext, first: number): number[] {
  return catalog.sql<number>(WAITS_FOR).pluck().all({ first });
}

const OPEN_RUNS = `
  SELECT runs.id AS runId, job_id AS jobId, batch FROM runs INDEXED BY runs_open CROSS JOIN jobs ON jobs.id = job_id
  WHERE ended_at IS NULL`;

const WAITS_IN_QUEUES = `
  WITH RECURSIVE later (id) AS (
    SELECT job_id FROM dependencies WHERE other_id = :jobId AND outcome IS NULL
    UNION SELECT job_id FROM dependencies INDEXED BY dependencies_by_batch
      WHERE :batch IS NOT NULL AND batch_id IS NOT NULL AND batch = :batch AND outcome IS NULL
    UNION SELECT job_id FROM later CROSS JOIN dependencies ON other_id = later.id AND outcome IS NULL)
  SELECT 1 AS value FROM later CROSS JOIN jobs USING (id)
  WHERE state = 'pending' AND queue IN (SELECT value FROM json_each(:queues)) LIMIT 1`;

/** Whether a job of these queues waits, however indirectly, for a run that `isWorking` accepts. */
export function followsWorkingRun(
  { catalog }: QueueContext,
  queues: string[],
  isWorking: (runId: number) => boolean,
): boolean {
  return catalog
    .sql<{ runId: number; jobId: number; batch: string | null }>(OPEN_RUNS)
    .all()
    .some(
      ({ runId, ...run }) =>
        isWorking(runId) &&
        catalog.number(WAITS_IN_QUEUES, { ...run, queues: JSON.stringify(queues) }) !== null,
    );
}
