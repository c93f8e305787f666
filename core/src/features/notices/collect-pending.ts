import type { QueueContext } from '../../queue/context.ts';
import { takeEndedBatches } from '../batches/ended.ts';
import { readProblems } from '../batches/store.ts';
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
    for (const { id, name, succeeded, failed } of takeEndedBatches(context)) {
      const leftOut = readProblems(context, id).problemCount;
      const facts = { code: 'batch-ended', succeeded, failed, leftOut } as const;
      addPending(catalog, { type: 'batch', facts, batch: name });
    }
  });
}
