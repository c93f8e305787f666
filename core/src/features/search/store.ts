import { toIso, type JobResult, type MatchingRun } from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import { RESULT, shownState, type StoredState } from '../../queue/job-state.ts';

export interface SearchedRun {
  id: number;
  jobId: number;
  outputBytes: number;
}

const RUNS = `
  SELECT id, job_id AS jobId, output_bytes AS outputBytes FROM runs INDEXED BY runs_by_job
  WHERE job_id IN (SELECT value FROM json_each(:jobIds)) AND (:since IS NULL OR ended_at IS NULL OR ended_at >= :since)
  ORDER BY job_id DESC, id DESC`;

/** The newest job's first, and then its newest run. */
export function listRuns({ catalog }: QueueContext, jobIds: number[], since: number | null): SearchedRun[] {
  return catalog.sql<SearchedRun>(RUNS).all({ jobIds: JSON.stringify(jobIds), since });
}

export function readKeptTail({ catalog }: QueueContext, runId: number): string {
  return catalog.sql<{ tail: string | null }>('SELECT tail FROM runs WHERE id = ?').get(runId)?.tail ?? '';
}

type RunFacts = Omit<MatchingRun, 'lines' | 'moreLines'>;
type FactsRow = Omit<RunFacts, 'state' | 'startedAt'> & {
  state: StoredState;
  result: JobResult | null;
  startedAt: number;
};

const FACTS = `
  SELECT jobs.id AS job, name, state, ${RESULT} AS result, schedule, batch, runs.id AS runId, started_at AS startedAt,
         (SELECT count(*) FROM runs AS earlier WHERE earlier.job_id = jobs.id AND earlier.id <= runs.id) AS run,
         (SELECT count(*) FROM runs AS other WHERE other.job_id = jobs.id) AS runCount
  FROM runs JOIN jobs ON jobs.id = runs.job_id WHERE runs.id = ?`;

/** Undefined if the run's job has been pruned. */
export function findRunFacts({ catalog }: QueueContext, runId: number): RunFacts | undefined {
  const row = catalog.sql<FactsRow>(FACTS).get(runId);
  return row && { ...row, state: shownState(row.state), startedAt: toIso(row.startedAt) };
}
