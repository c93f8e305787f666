import {
  describeTarget,
  formatCount,
  MAX_PAGE,
  type Dependency,
  type JobDetail,
  type WaitTarget,
} from '../../contract/index.ts';
import type { QueueContext, Wait } from '../context.ts';
import { SHOWN_STATE } from '../job-state.ts';
import { findCancelCause } from './dependency-cancels.ts';
import { findUnmet, listDependencies, targetOf, type DependencyRow } from './dependency-rows.ts';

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

export function toDependency(context: QueueContext, row: DependencyRow): Dependency {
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
