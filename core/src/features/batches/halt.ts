import { countUnfinished, isHaltDue, type BatchHalt, type DrainSummary } from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import { pauseWithWarning, selectBatches, type BatchRow } from './store.ts';

const COUNTED = `
  SELECT halt_failed AS failed, halt_ended AS ended FROM batches WHERE id = ? AND state = 'active' AND halt_failed > 0`;

/** Call in the commit in which a job of the batch fails for good, so that the claims of that commit find it paused. */
export function haltIfDue(context: QueueContext, batchId: number): void {
  const counted = context.catalog.sql<Omit<BatchHalt, 'haltAfter'>>(COUNTED).get(batchId);
  const [batch] = counted ? selectBatches(context, 'id = ?', batchId) : [];
  if (!counted || batch?.spec.haltAfter === undefined) return;
  const halt = { ...counted, haltAfter: batch.spec.haltAfter };
  const left = batch.scanning || batch.spec.watch ? Infinity : countUnfinished(batch);
  if (isHaltDue(halt, left)) pauseWithWarning(context, batch, { code: 'halted', halt });
}

export const haltOf = ({ warning }: BatchRow): BatchHalt | null =>
  warning?.code === 'halted' ? warning.halt : null;

export function listHalted(context: QueueContext, queues: string[]): DrainSummary['haltedBatches'] {
  const halted = selectBatches(context, 'warning IS NOT NULL ORDER BY name').flatMap((batch) => {
    const halt = haltOf(batch);
    return halt && queues.includes(batch.queue) ? { name: batch.name, failed: halt.failed } : [];
  });
  return halted.length > 0 ? halted : undefined;
}
