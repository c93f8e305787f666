import { setImmediate as nextTurn } from 'node:timers/promises';
import { MINUTE } from '../../contract/index.ts';
import { PRUNE_BATCH, pruneBatch, readRetention, type Retention } from '../../queue/store/prune.ts';
import { listLargeLedgers, pruneLedger } from '../schedules/prune.ts';
import { withRetry } from '../../timers/with-retry.ts';
import { worked } from '../../timers/timer-result.ts';
import { pruneWorkflows } from '../workflows/prune.ts';
import type { Runtime } from '../../queue/runtime/runtime.ts';

const CHANGES_BETWEEN_ROUNDS = 1000;

/** Prunes finished jobs and workflows, and long ledgers, a batch at a time, and says how many jobs went. */
export async function prune({ context, stopping }: Runtime, retention: Retention): Promise<number> {
  let jobs = 0;
  for (let removed = PRUNE_BATCH; removed === PRUNE_BATCH && !stopping.aborted; await nextTurn()) {
    removed = pruneBatch(context, retention);
    jobs += removed;
  }
  for (const id of stopping.aborted ? [] : listLargeLedgers(context)) {
    do await nextTurn();
    while (!stopping.aborted && pruneLedger(context, id) > 0);
  }
  while (!stopping.aborted && pruneWorkflows(context, retention) > 0) await nextTurn();
  return jobs;
}

export function startPruning(runtime: Runtime): void {
  const task = withRetry(async () =>
    worked(await prune(runtime, readRetention(runtime.context)), { type: 'recur', afterMs: 10 * MINUTE }),
  );
  runtime.timers.ensure('prune', task);
  let changes = 0;
  runtime.catalog.onChange((topic) => {
    if (topic === 'settings') runtime.timers.request('prune', runtime.clock.now());
    // A fast queue would otherwise run far past its retention between two rounds.
    if (topic === 'jobs' && ++changes % CHANGES_BETWEEN_ROUNDS === 0)
      runtime.timers.request('prune', runtime.clock.now());
  });
}
