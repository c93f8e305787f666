import { setImmediate as nextTurn } from 'node:timers/promises';
import { MINUTE } from '../contract/index.ts';
import { PRUNE_BATCH, pruneBatch, readRetention, type Retention } from '../queue/prune.ts';
import { listLargeLedgers, pruneLedger } from '../schedules/prune.ts';
import { persistent } from '../timers/persistent.ts';
import { worked } from '../timers/timer-result.ts';
import { pruneWorkflows } from '../workflows/prune.ts';
import type { System } from './system.ts';

const CHANGES_BETWEEN_ROUNDS = 1000;

/** Prunes finished jobs and workflows, and long ledgers, a batch at a time, and says how many jobs went. */
export async function prune({ context, stopping }: System, retention: Retention): Promise<number> {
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

export function startPruning(system: System): void {
  const task = persistent(async () =>
    worked(await prune(system, readRetention(system.context)), { type: 'recur', afterMs: 10 * MINUTE }),
  );
  system.timers.ensure('prune', task);
  let changes = 0;
  system.catalog.onChange((topic) => {
    if (topic === 'settings') system.timers.request('prune', system.clock.now());
    // A fast queue would otherwise run far past its retention between two rounds.
    if (topic === 'jobs' && ++changes % CHANGES_BETWEEN_ROUNDS === 0)
      system.timers.request('prune', system.clock.now());
  });
}
