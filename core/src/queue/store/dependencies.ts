import {
  batchOfTarget,
  checkAfter,
  describeTarget,
  LullError,
  type AfterTarget,
  type AfterValues,
} from '../../contract/index.ts';
import { askPolicies, type QueueContext } from '../context.ts';
import {
  listDependencies,
  listDownstream,
  readOutcome,
  targetOf,
  type DependencyRow,
} from './dependency-rows.ts';
import { resetGate, reviewDependent } from './dependents.ts';
import { hasJob, requireJob } from './job-reader.ts';
import { writeJournal } from './journal.ts';

const isGone = (context: QueueContext, row: DependencyRow): boolean =>
  row.batch === null ? !hasJob(context, row.otherId ?? 0) : row.batchId === null;

/** A job's dependencies as they are given. `withoutGone` leaves out the jobs and batches that a new job cannot name. */
export function readAfter(
  context: QueueContext,
  id: number,
  { withoutGone = false } = {},
): Record<keyof AfterValues, AfterTarget[]> {
  const rows = listDependencies(context, id).filter((row) => !withoutGone || !isGone(context, row));
  return {
    after: rows.filter((row) => !row.anyEnding).map(targetOf),
    afterEnd: rows.filter((row) => row.anyEnding).map(targetOf),
  };
}

type Given = Parameters<typeof checkAfter>[0];

/** Call before a job is added, since the id that it is about to get must count as unknown. */
export function requireAwaitedJobs(context: QueueContext, given: Given): void {
  for (const target of Object.values(checkAfter(given)).flat())
    if (typeof target === 'number') requireJob(context, target);
}

const cycle = (message: string): LullError =>
  new LullError('invalid', message, 'Neither could ever start. Let only one of them wait.');

function resolve(context: QueueContext, id: number, target: AfterTarget): Omit<DependencyRow, 'anyEnding'> {
  if (typeof target === 'string') {
    const batch = batchOfTarget(target);
    const pass = askPolicies(context, (policy) => policy.findAwaitedPass?.(batch, id));
    if (!pass) throw new LullError('not-found', `There is no batch named "${batch}".`);
    return { batch, batchId: pass.batchId, otherId: pass.begunBy, outcome: pass.outcome };
  }
  requireJob(context, target);
  const { outcome = null, replacedBy = null } = readOutcome(context, target) ?? {};
  const isReplaced = replacedBy !== null && replacedBy !== id && outcome !== null && outcome !== 'succeeded';
  if (isReplaced && hasJob(context, replacedBy)) return resolve(context, id, replacedBy);
  return { otherId: target, batch: null, batchId: null, outcome };
}

const AWAITING_PASS = `SELECT job_id FROM dependencies WHERE batch_id = ? AND other_id IS NULL AND outcome IS NULL`;

/** The jobs that cannot start before this one has ended, and the batches whose pass cannot end. */
function findHeldUp(context: QueueContext, id: number): { jobs: Set<number>; batches: Set<number> } {
  const jobs = new Set(listDownstream(context, id));
  const batches = new Set<number>();
  for (const job of jobs) {
    const batchId = askPolicies(context, (policy) => policy.batchHeldOpenBy?.(job));
    if (batchId === undefined || batches.has(batchId)) continue;
    batches.add(batchId);
    for (const waiting of context.catalog.sql<number>(AWAITING_PASS).pluck().all(batchId))
      for (const later of listDownstream(context, waiting)) jobs.add(later);
  }
  return { jobs, batches };
}

function refuseCycle(context: QueueContext, id: number, rows: DependencyRow[]): void {
  if (rows.length === 0) return;
  const { jobs, batches } = findHeldUp(context, id);
  for (const row of rows) {
    if (row.otherId === id)
      throw new LullError('invalid', `Job ${id} cannot wait for itself.`, 'Name another job.');
    const isHeldUp =
      row.otherId === null ? row.outcome === null && batches.has(row.batchId ?? 0) : jobs.has(row.otherId);
    if (isHeldUp)
      throw cycle(`Job ${id} cannot wait for ${describeTarget(targetOf(row))}, which waits for it.`);
  }
}

function refuseOwnedJob(context: QueueContext, id: number): void {
  const { schedule, batch, workflowId } = requireJob(context, id);
  const owner = schedule !== null ? 'schedule' : batch !== null ? 'batch' : workflowId !== null && 'workflow';
  if (!owner) return;
  const message = `Job ${id} belongs to a ${owner}, which decides when it runs, so it cannot wait for another job.`;
  throw new LullError('invalid', message, 'Add a copy of it, and let that wait.');
}

const INSERT = `
  INSERT INTO dependencies (job_id, other_id, batch, batch_id, any_ending, outcome)
  VALUES (:id, :otherId, :batch, :batchId, :anyEnding, :outcome)`;

const describeRows = (rows: DependencyRow[]): string =>
  rows.map((row) => `${describeTarget(targetOf(row))} to ${row.anyEnding ? 'end' : 'succeed'}`).join(', ');

/**
 * Replaces what a pending job waits for, inside the caller's transaction. Call it after any rewrite of the job's gate.
 * If one of them has already failed, the job is cancelled as it would have been then.
 */
export function setDependencies(context: QueueContext, id: number, given: Given): void {
  const { catalog } = context;
  const { after, afterEnd } = checkAfter(given);
  const earlier = listDependencies(context, id);
  if (after.length + afterEnd.length + earlier.length === 0) return;
  refuseOwnedJob(context, id);

  const known = new Map(earlier.map((row) => [targetOf(row), row]));
  const targets = [...new Set([...after, ...afterEnd])];
  const rows = targets.map((target) => ({
    // A pass that has ended since is not swapped for a later one, and a job that was pruned keeps its outcome.
    ...(known.get(target) ?? resolve(context, id, target)),
    anyEnding: Number(!after.includes(target)),
  }));
  refuseCycle(
    context,
    id,
    rows.filter((row) => !known.has(targetOf(row))),
  );

  catalog.sql('DELETE FROM dependencies WHERE job_id = ?').run(id);
  for (const row of rows) catalog.sql(INSERT).run({ ...row, id });
  if (describeRows(rows) !== describeRows(earlier))
    writeJournal(context, id, 'waiting', rows.length > 0 ? `For ${describeRows(rows)}` : 'For no other job');
  resetGate(context, id);
  reviewDependent(context, id);
}
