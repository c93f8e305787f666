import { MINUTE } from '../../contract/index.ts';
import { pruneJobs, readRetention, type Retention } from '../../queue/store/prune.ts';
import { pruneRecoveries } from '../../queue/store/recovery-log.ts';
import { successResult } from '../../timers/timer-result.ts';
import { withRetry } from '../../timers/with-retry.ts';
import type { FeatureRuntime } from '../feature.ts';
import { measureDoubt } from './believed-time.ts';
import { jobsPruned } from './events.ts';

const MIN_CHANGES_BETWEEN_ROUNDS = 1000;

/** Prunes finished jobs, recoveries and then each feature's rows, a few at a time. Returns the number of jobs removed. */
export async function prune(runtime: FeatureRuntime, retention: Retention): Promise<number> {
  const { context, features, stopping } = runtime;
  const jobs = await pruneJobs(context, retention, stopping);
  if (jobs > 0) runtime.catalog.emit(jobsPruned, { count: jobs });
  await pruneRecoveries(context, retention.maxAgeMs, stopping);
  for (const feature of features) if (!stopping.aborted) await feature.prune?.(runtime, retention);
  return jobs;
}

export function startPruning(runtime: FeatureRuntime): void {
  const { catalog, clock, context, timers } = runtime;
  let changesLeft = MIN_CHANGES_BETWEEN_ROUNDS;
  const task = withRetry(async () => {
    const { maxAgeMs, maxJobs } = readRetention(context);
    // A round can read every kept job, so a long history has its rounds further apart.
    changesLeft = Math.max(MIN_CHANGES_BETWEEN_ROUNDS, Math.ceil(maxJobs / 20));
    const removed = await prune(runtime, { maxAgeMs: maxAgeMs + measureDoubt(context, maxAgeMs), maxJobs });
    return successResult(removed, { type: 'recur', afterMs: 10 * MINUTE });
  });
  timers.ensure('prune', task);
  catalog.onChange((topic) => {
    // A fast queue would otherwise exceed its retention by far between two rounds.
    if (topic === 'settings' || (topic === 'jobs' && --changesLeft === 0))
      timers.request('prune', clock.now());
  });
}
