// How jobs are counted for their user. Every count that is shown of waiting, running and paused jobs comes from here.
import type { JobCounts, JobTally, TallyState } from '../../contract/index.ts';
import { askPolicies, type QueueContext } from '../context.ts';
import { SHOWN_STATE } from '../job-state.ts';
import { countJobs } from './backlog.ts';
import { IS_PAUSED_BY_USER } from '../gate.ts';

const PAUSED_LANES = `(SELECT * FROM lanes WHERE ${IS_PAUSED_BY_USER})`;

// Found through their lanes, so that no other waiting job's row is read.
const PAUSED_WAITING = `
  FROM ${PAUSED_LANES} AS lane CROSS JOIN jobs AS held INDEXED BY jobs_ready USING (queue, kind, gate, priority)
  WHERE held.state = 'pending'`;

const OF_RUNNING_JOB = `
  CASE WHEN jobs.run_id IN (SELECT value FROM json_each(:pausedRuns)) THEN 'paused'
       WHEN EXISTS (SELECT 1 FROM handovers JOIN runs ON runs.id = handovers.run_id
                    WHERE handovers.run_id = jobs.run_id AND runs.worker IS NULL) THEN 'pending'
       ELSE 'running' END`;

/** SQL over `jobs`: it waits, and its user has paused it. */
export const WAITS_PAUSED = `jobs.state = 'pending' AND jobs.id IN (SELECT held.id ${PAUSED_WAITING})`;

/** A job's `TallyState`, as SQL over `jobs`. It needs `tallyParameters`. */
export const TALLY_STATE = `
  CASE WHEN jobs.state = 'running' THEN ${OF_RUNNING_JOB}
       WHEN ${WAITS_PAUSED} THEN 'paused'
       ELSE ${SHOWN_STATE} END`;

export function tallyParameters(context: QueueContext): { pausedRuns: string } {
  return { pausedRuns: JSON.stringify(askPolicies(context, (policy) => policy.pausedRuns?.()) ?? []) };
}

type TallyRow = { state: TallyState; total: number };

/** `running` selects the running ones among the jobs that `counts` counts, and `held` is how many wait paused. */
function toTally(
  context: QueueContext,
  counts: JobCounts,
  held: number,
  running: string,
  name?: string,
): JobTally {
  const { pending, succeeded, failed, cancelled } = counts;
  const tally = { pending: pending - held, running: 0, paused: held, succeeded, failed, cancelled };
  if (counts.running === 0) return tally;
  const rows = context.catalog
    .sql<TallyRow>(`SELECT ${OF_RUNNING_JOB} AS state, count(*) AS total FROM ${running} GROUP BY 1`)
    .all({ ...tallyParameters(context), name: name ?? null });
  for (const { state, total } of rows) tally[state] += total;
  return tally;
}

/** Of one queue, or of all. */
export function tallyQueue(context: QueueContext, queue?: string): JobTally {
  const ofQueue = queue === undefined ? 'true' : 'queue = :name';
  const held = `SELECT sum(total) AS value FROM ${PAUSED_LANES} WHERE ${ofQueue}`;
  const running = `jobs INDEXED BY jobs_by_state WHERE jobs.state = 'running' AND ${ofQueue}`;
  const heldCount = context.catalog.number(held, { name: queue ?? null }) ?? 0;
  return toTally(context, countJobs(context, queue), heldCount, running, queue);
}

/** `counts` are those of the batch's files, which outlast their jobs. */
export function tallyBatchJobs(context: QueueContext, batch: string, counts: JobCounts): JobTally {
  const held = `SELECT count(*) AS value ${PAUSED_WAITING} AND held.batch = ? AND held.replaced = 0`;
  const running = `jobs INDEXED BY jobs_current_by_batch WHERE batch = :name AND replaced = 0 AND jobs.state = 'running'`;
  const heldCount = counts.pending > 0 ? (context.catalog.number(held, batch) ?? 0) : 0;
  return toTally(context, counts, heldCount, running, batch);
}
