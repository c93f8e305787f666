import { setImmediate as nextTurn } from 'node:timers/promises';
import { MINUTE } from '../../contract/index.ts';
import { PRUNE_BATCH, pruneBatch, readRetention, type Retention } from '../../queue/store/prune.ts';
import { successResult } from '../../timers/timer-result.ts';
import { withRetry } from '../../timers/with-retry.ts';
import type { FeatureRuntime } from '../feature.ts';
import { jobsPruned } from './events.ts';

const CHANGES_BETWEEN_ROUNDS = 1000;

/** Prunes finished jobs and then each feature's rows, a few at a time. Returns the number of jobs removed. */
export async function prune(runtime: FeatureRuntime, retention: Retention): Promise<number> {
  const { context, features, stopping } = runtime;
  let jobs = 0;
  for (let removed = PRUNE_BATCH; removed === PRUNE_BATCH && !stopping.aborted; await nextTurn()) {
    removed = pruneBatch(context, retention);
    jobs += removed;
  }
  if (jobs > 0) runtime.catalog.emit(jobsPruned, { count: jobs });
  for (const feature of features) if (!stopping.aborted) await feature.prune?.(runtime, retention);
  return jobs;
}

export function startPruning(runtime: FeatureRuntime): void {
  const task = withRetry(async () =>
    successResult(await prune(runtime, readRetention(runtime.context)), {
      type: 'recur',
      afterMs: 10 * MINUTE,
    }),
  );
  runtime.timers.ensure('prune', task);
  let changes = 0;
  runtime.catalog.onChange((topic) => {
    // A fast queue would otherwise exceed its retention by far between two rounds.
    if (topic === 'settings' || (topic === 'jobs' && ++changes % CHANGES_BETWEEN_ROUNDS === 0))
      runtime.timers.request('prune', runtime.clock.now());
  });
}
