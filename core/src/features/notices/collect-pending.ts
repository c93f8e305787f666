import { itemNoun } from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import { findOpenFailure } from '../batches/attention.ts';
import { takeEndedBatches } from '../batches/ended.ts';
import { describeFailedFile } from '../batches/failed-file.ts';
import { NOTIFY_ON_END } from '../batches/store.ts';
import { tallyBatch } from '../batches/tally.ts';
import { findWait, LONG_WAIT_MS } from '../schedules/long-waits.ts';
import { takeNewlyOverdue } from '../schedules/overdue.ts';
import { listAwaitingWorkflows } from '../workflows/attention.ts';
import { shortened } from './facts.ts';
import { collectMissedRuns } from './missed-runs.ts';
import { addPending, dropAnswered, dropBatchEnd } from './pending.ts';
import { awaitsMoreFailures, markAlerted } from './streaks.ts';

/** Adds the pending notices that no event causes: those for missed runs, overdue schedules and ended batches. */
export function collectPending(context: QueueContext): void {
  const { catalog } = context;
  catalog.transact(() => {
    dropAnswered(catalog, () => listAwaitingWorkflows(context));
    collectMissedRuns(context);
    for (const row of takeNewlyOverdue(context)) {
      const { id, name, settings, lastSuccessAt, watchedSince } = row;
      markAlerted(catalog, id);
      const waitingFor = findWait(context, row)?.waitingFor;
      const facts = {
        code: 'overdue',
        alertAfterMs: settings.alertAfterMs ?? LONG_WAIT_MS,
        passedMs: context.now() - (lastSuccessAt ?? watchedSince),
        waitingFor,
      } as const;
      addPending(catalog, { type: 'overdue', facts, schedule: name });
    }
    for (const row of takeEndedBatches(context)) {
      if (row.announce === NOTIFY_ON_END.ifFailed && awaitsMoreFailures(catalog, row.name)) continue;
      const {
        done,
        earlier,
        warned,
        skipped,
        counts,
        problemCount: leftOut,
        health,
      } = tallyBatch(context, row);
      const { failed, cancelled } = counts;
      const facts = {
        code: 'batch-ended',
        noun: itemNoun(row.spec),
        succeeded: done,
        earlier,
        failed,
        cancelled,
        leftOut,
        warned,
        skipped,
        file: shortened(describeFailedFile(context, findOpenFailure(context, row.name))?.reason ?? null),
      } as const;
      const type = health === 'ok' || health === 'outdated' ? 'batch' : 'batch-incomplete';
      dropBatchEnd(catalog, row.name, type);
      addPending(catalog, { type, facts, batch: row.name });
    }
  });
}
