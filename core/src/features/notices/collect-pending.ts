import type { QueueContext } from '../../queue/context.ts';
import { takeEndedBatches } from '../batches/ended.ts';
import { tallyBatch } from '../batches/tally.ts';
import { takeNewlyOverdue } from '../schedules/overdue.ts';
import { listAwaitingWorkflows } from '../workflows/attention.ts';
import { addPending, dropAnswered } from './pending.ts';

/** Adds the pending notices that no event causes: those for overdue schedules and ended batches. */
export function collectPending(context: QueueContext): void {
  const { catalog } = context;
  catalog.transact(() => {
    dropAnswered(catalog, () => listAwaitingWorkflows(context));
    for (const { name, settings } of takeNewlyOverdue(context)) {
      const facts = { code: 'overdue', alertAfterMs: settings.alertAfterMs ?? 0 } as const;
      addPending(catalog, { type: 'overdue', facts, schedule: name });
    }
    for (const row of takeEndedBatches(context)) {
      const { done, earlier, counts, problemCount: leftOut, health } = tallyBatch(context, row);
      const { failed, cancelled } = counts;
      const facts = { code: 'batch-ended', succeeded: done, earlier, failed, cancelled, leftOut } as const;
      const type = health === 'ok' || health === 'outdated' ? 'batch' : 'batch-incomplete';
      addPending(catalog, { type, facts, batch: row.name });
    }
  });
}
