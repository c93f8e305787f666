// Each row of `dependencies` copies how the other stands, and a job's state follows from its own rows alone. A cancel
// or a return is decided last in the transaction, one job at a time: a chain of any length needs no recursion, and a
// job that is cancelled only to be replaced in the same commit takes nothing with it.
import { describeTarget } from '../../contract/index.ts';
import type { QueueContext } from '../context.ts';
import { dependentCancelled, dependentRevived, waitingJobCancelled } from '../events.ts';
import { decodeGate, encodeGate } from '../gate.ts';
import type { StoredState } from '../job-state.ts';
import { describeCancel, findCancelCause, forgetCancel, recordCancel } from './dependency-cancels.ts';
import {
  findBroken,
  findUnmet,
  listDownstream,
  readOutcome,
  targetOf,
  type DependencyOutcome,
  type DependencyRow,
} from './dependency-rows.ts';
import { writeJournal } from './journal.ts';
import { findQueue } from './queues.ts';

interface Dependent {
  id: number;
  state: StoredState;
  queue: string;
  gate: string;
  runAt: number;
  reason: string | null;
  hasStarted: number;
}

const DEPENDENT = `
  SELECT id, state, queue, gate, run_at AS runAt, reason, attempts > attempt_base AS hasStarted FROM jobs WHERE id = ?`;

const readDependent = ({ catalog }: QueueContext, id: number): Dependent | undefined =>
  catalog.sql<Dependent>(DEPENDENT).get(id);

/** A job between two attempts has had what it waited for, and goes on whatever becomes of that. */
const isUnderway = (job: Dependent): boolean => job.hasStarted === 1 && !decodeGate(job.gate).after;

function setWaiting(context: QueueContext, job: Dependent, waits: boolean): void {
  const gate = encodeGate({ ...decodeGate(job.gate), after: waits || undefined });
  if (gate === job.gate) return;
  context.catalog.sql('UPDATE jobs SET gate = ? WHERE id = ?').run(gate, job.id);
  context.catalog.mark('jobs');
  if (!waits) context.onReady(job.runAt);
}

const isHeldBack = (context: QueueContext, id: number): boolean =>
  (findUnmet(context, id) ?? findBroken(context, id)) !== undefined;

const SET_REASON = 'UPDATE jobs SET reason = ? WHERE id = ?';
const CANCEL = `UPDATE jobs SET state = 'cancelled', reason = ?, finished_at = ? WHERE id = ?`;
const BRING_BACK = `UPDATE jobs SET state = 'pending', reason = NULL, finished_at = NULL WHERE id = ?`;

function cancel(context: QueueContext, { id }: Dependent, broken: DependencyRow): void {
  const cause = recordCancel(context, id, broken);
  const reason = describeCancel(broken, cause);
  context.catalog.sql(CANCEL).run(reason, context.now(), id);
  writeJournal(context, id, 'cancelled', reason);
  context.catalog.emit(waitingJobCancelled, { id });
  context.catalog.emit(dependentCancelled, { ...cause, id });
  updateDependents(context, id);
}

function reviewCancelled(context: QueueContext, job: Dependent): void {
  const { catalog } = context;
  const broken = findBroken(context, job.id);
  if (broken) {
    const reason = describeCancel(broken, recordCancel(context, job.id, broken));
    if (reason === job.reason) return;
    catalog.sql(SET_REASON).run(reason, job.id);
  } else if (!findQueue(context, job.queue)) {
    // In the default queue it would run at once, whatever its own queue held it for.
    const reason = `It did not come back with what it waited for, since its queue "${job.queue}" has been removed`;
    catalog.sql(SET_REASON).run(reason, job.id);
  } else {
    forgetCancel(context, job.id);
    setWaiting(context, job, isHeldBack(context, job.id));
    catalog.sql(BRING_BACK).run(job.id);
    writeJournal(context, job.id, 'revived', 'What it waited for was retried');
    catalog.emit(dependentRevived, { id: job.id });
    context.onReady(job.runAt);
  }
  catalog.mark('jobs');
  updateDependents(context, job.id);
}

/** Cancels a waiting job that can no longer run, or brings back one that can again. */
export function reviewDependent(context: QueueContext, id: number): void {
  const job = readDependent(context, id);
  if (job?.state === 'cancelled' && findCancelCause(context, id)) return reviewCancelled(context, job);
  const broken = job?.state === 'pending' && !isUnderway(job) && findBroken(context, id);
  if (broken) cancel(context, job, broken);
}

/** Closes or opens the gate of a pending job, as its dependencies stand. Call it after they or the gate were replaced. */
export function resetGate(context: QueueContext, id: number): void {
  const job = readDependent(context, id);
  if (job?.state === 'pending') setWaiting(context, job, isHeldBack(context, id));
}

/** Call with the rows whose outcome has just been written. */
export function followOutcomes(context: QueueContext, rows: ChangedRow[]): void {
  for (const row of rows) {
    const { jobId } = row;
    const job = readDependent(context, jobId);
    if (job?.state === 'pending' && !isUnderway(job)) {
      // At once, so that the commit which frees a slot can give it to this job.
      const [waited, waits] = [decodeGate(job.gate).after === true, isHeldBack(context, jobId)];
      setWaiting(context, job, waits);
      const other = describeTarget(targetOf(row));
      if (waited && !waits) writeJournal(context, jobId, 'released', `After ${other}`);
      if (!waited && waits && row.outcome === null)
        writeJournal(context, jobId, 'waiting', `For ${other}, which runs again`);
      if (!waits) continue;
    } else if (job?.state !== 'cancelled') continue;
    context.catalog.beforeCommit(`dependent ${jobId}`, () => reviewDependent(context, jobId));
  }
}

export type ChangedRow = Pick<DependencyRow, 'otherId' | 'batch' | 'outcome'> & { jobId: number };

export const CHANGED = 'RETURNING job_id AS jobId, other_id AS otherId, batch, outcome';

const COPY_OUTCOME = `UPDATE dependencies SET outcome = ? WHERE other_id = ? ${CHANGED}`;

/** Call inside the transaction in which a job ends, or is retried. */
export function updateDependents(context: QueueContext, id: number): void {
  const { catalog } = context;
  if (catalog.number('SELECT 1 AS value FROM dependencies WHERE other_id = ? LIMIT 1', id) === null) return;
  const { outcome = null, replacedBy = null } = readOutcome(context, id) ?? {};
  // A job that a newer one with its key has replaced can never be retried.
  if (replacedBy !== null && isUndone(outcome)) moveDependents(context, id, replacedBy);
  followOutcomes(context, catalog.sql<ChangedRow>(COPY_OUTCOME).all(outcome, id));
}

const isUndone = (outcome: DependencyOutcome): boolean => outcome === 'failed' || outcome === 'cancelled';

const STILL_WAITING = `
  SELECT dependencies.rowid AS row, job_id AS jobId FROM dependencies CROSS JOIN jobs ON jobs.id = job_id
  WHERE other_id = ? AND outcome IS NOT 'succeeded' AND state IN ('pending', 'cancelled')`;

/** Call when a newer job takes over the work of one that has not succeeded. What waited for that waits for the new. */
export function moveDependents(context: QueueContext, from: number, to: number): void {
  const { catalog } = context;
  const rows = catalog.sql<{ row: number; jobId: number }>(STILL_WAITING).all(from);
  if (rows.length === 0 || !readOutcome(context, to)) return;
  for (const { row, jobId } of rows) {
    // The newer job may itself wait for this one.
    if (listDownstream(context, jobId).includes(to)) continue;
    catalog.sql('UPDATE dependencies SET other_id = ? WHERE rowid = ?').run(to, row);
    writeJournal(context, jobId, 'waiting', `For job ${to}, which has replaced job ${from}`);
  }
  updateDependents(context, to);
}
