import {
  describeTarget,
  formatCommand,
  formatCount,
  isMendable,
  MAX_PAGE,
  type AfterTarget,
  type Dependency,
  type JobDetail,
  type WaitTarget,
} from '../../contract/index.ts';
import type { QueueContext, RetryPlan, Wait } from '../context.ts';
import { SHOWN_STATE } from '../job-state.ts';
import { describeCause, findCancelCause } from './dependency-cancels.ts';
import {
  findBroken,
  findUnmet,
  isBroken,
  listDependencies,
  targetOf,
  type DependencyRow,
} from './dependency-rows.ts';
import { requireJob } from './job-reader.ts';

const toWaitTarget = ({ otherId, batch }: DependencyRow): WaitTarget =>
  batch === null ? { type: 'job', id: otherId ?? 0 } : { type: 'batch', name: batch };

const UNMET = 'SELECT count(*) AS value FROM dependencies WHERE job_id = ? AND outcome IS NULL';

/** Which job or pass a job waits for, if its gate says that it waits for one. */
export function whyAfter(context: QueueContext, jobId: number): Wait | null {
  const first = findUnmet(context, jobId);
  if (!first) return null;
  const more = (context.catalog.number(UNMET, jobId) ?? 1) - 1;
  const words = `${describeTarget(targetOf(first))} to ${first.anyEnding ? 'end' : 'succeed'}`;
  return {
    reason: 'after',
    words: more > 0 ? `${words}, and for ${formatCount(more)} more` : words,
    on: toWaitTarget(first),
  };
}

const nameOf = ({ catalog }: QueueContext, id: number | null): string | undefined =>
  catalog.sql<string>('SELECT name FROM jobs WHERE id = ?').pluck().get(id);

function toDependency(context: QueueContext, row: DependencyRow): Dependency {
  const name = row.batch ?? nameOf(context, row.otherId) ?? null;
  return {
    target: toWaitTarget(row),
    name,
    until: row.anyEnding ? 'end' : 'success',
    outcome: row.outcome,
    gone: row.batch === null ? name === null : row.batchId === null,
  };
}

const OF_OTHER = 'other_id = ? AND dependencies.batch IS NULL';

const DEPENDENTS = `
  SELECT jobs.id, name, ${SHOWN_STATE} AS state, iif(any_ending, 'end', 'success') AS until
  FROM dependencies CROSS JOIN jobs ON jobs.id = job_id WHERE ${OF_OTHER} ORDER BY dependencies.rowid LIMIT ${MAX_PAGE}`;

type Fields = 'after' | 'afterEnd' | 'dependencies' | 'dependents' | 'dependentCount' | 'comesBack';

export function readDependencyDetail(context: QueueContext, id: number): Pick<JobDetail, Fields> {
  const { catalog } = context;
  const rows = listDependencies(context, id);
  return {
    after: rows.filter((row) => !row.anyEnding).map(targetOf),
    afterEnd: rows.filter((row) => row.anyEnding).map(targetOf),
    dependencies: rows.map((row) => toDependency(context, row)),
    dependents: catalog.sql<JobDetail['dependents'][number]>(DEPENDENTS).all(id),
    dependentCount: catalog.number(`SELECT count(*) AS value FROM dependencies WHERE ${OF_OTHER}`, id) ?? 0,
    comesBack: findCancelCause(context, id) !== undefined,
  };
}

/** The flags that make a job wait for the success of just these. */
export const afterFlags = (targets: AfterTarget[]): string[] =>
  targets.length > 0 ? targets.flatMap((target) => ['--after', String(target)]) : ['--unset', 'after'];

/** A job that can come back is changed in place. Beside a copy, it would run too once the other was retried. */
function adviseNotWaiting(context: QueueContext, id: number): { words: string; command: string } {
  const job = requireJob(context, id);
  const rest = listDependencies(context, id).filter((row) => !row.anyEnding && !isBroken(row));
  const verb = isMendable(job) ? 'retry' : job.state === 'pending' ? 'edit' : 'copy';
  const flags = [...afterFlags(rest.map(targetOf)), ...(verb === 'edit' ? ['--in', '0s'] : [])];
  return {
    words:
      verb === 'copy'
        ? 'add a copy of this job that does not wait'
        : 'edit this job so that it does not wait',
    command: formatCommand(['lull', verb, String(id), ...flags]),
  };
}

/** A retry of a job that would only be cancelled again. */
export function refuseBrokenRetry(
  context: QueueContext,
  id: number,
): Extract<RetryPlan, { type: 'refuse' }> | undefined {
  const broken = findBroken(context, id);
  if (!broken) return undefined;
  const target = targetOf(broken);
  const cause = findCancelCause(context, id);
  const top = cause?.target ?? target;
  const outcome = broken.outcome === 'failed' ? 'failed' : 'cancelled';
  const isGone = toDependency(context, broken).gone || (typeof top === 'number' && !nameOf(context, top));
  const { words, command } = adviseNotWaiting(context, id);
  const advice = isGone
    ? `That no longer exists, so ${words}.`
    : `Retry ${typeof top === 'number' ? `job ${top}` : 'the batch'}${cause ? ', which brings this one back' : ' first'}, or ${words}.`;
  return {
    type: 'refuse',
    message: `Job ${id} cannot run, since ${describeCause(cause ?? { target, outcome })}.`,
    hint: `${advice} To run it without that: ${command}`,
  };
}
