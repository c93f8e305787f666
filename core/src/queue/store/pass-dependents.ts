// The batches tell the queue of their passes through these, each inside their own transaction.
import type { QueueContext } from '../context.ts';
import { IS_BROKEN, type DependencyOutcome } from './dependency-rows.ts';
import { CHANGED, followOutcomes, type ChangedRow } from './dependents.ts';

function update(context: QueueContext, change: string, ...parameters: unknown[]): void {
  const rows = context.catalog.sql<ChangedRow>(`UPDATE dependencies SET ${change} ${CHANGED}`);
  followOutcomes(context, rows.all(...parameters));
}

const OF_PASS = 'batch_id = ? AND other_id IS NULL';

/** A job has begun or joined a pass. What waited for it to do so now waits for that pass. */
export function awaitPassOfJob(context: QueueContext, jobId: number): void {
  update(context, 'other_id = NULL, outcome = NULL WHERE other_id = ? AND batch IS NOT NULL', jobId);
}

/** The batch is taking its undone files again, so what an earlier pass cancelled waits for this one. */
export function awaitPassAgain(context: QueueContext, batchId: number): void {
  update(context, `outcome = NULL WHERE ${OF_PASS} AND ${IS_BROKEN}`, batchId);
}

export function endAwaitedPass(
  context: QueueContext,
  batchId: number,
  outcome: NonNullable<DependencyOutcome>,
): void {
  update(context, `outcome = ? WHERE ${OF_PASS} AND outcome IS NULL`, outcome, batchId);
}

export function forgetAwaitedBatch(context: QueueContext, batchId: number): void {
  const change = `outcome = coalesce(outcome, 'cancelled'), batch_id = NULL, other_id = NULL WHERE batch_id = ?`;
  update(context, change, batchId);
}
