import { keepCancelled } from '../store/dependency-cancels.ts';
import { refuseBrokenRetry } from '../store/dependency-advice.ts';
import { moveDependents } from '../store/dependents.ts';
import { cancelPending, markCancelling, requeue } from '../store/job-actions.ts';
import { requireJob } from '../store/job-reader.ts';
import { findOwnedJob } from '../store/redefine.ts';
import { findReplacement } from '../store/replaced-by-key.ts';
import { askPolicies, type QueueContext, type RetryPlan } from '../context.ts';
import type { JobState } from '../../contract/index.ts';
import type { Runtime } from './runtime.ts';

/** Returns how many of the jobs were unfinished. Another process's run is ended by that process, or by a recovery. */
export function cancelJobs(
  { context, runner }: Runtime,
  ids: number[],
  onStopping?: (id: number) => void,
): number {
  const runIds: number[] = [];
  const changed = context.catalog.transact(
    () =>
      ids.filter((id) => {
        if (requireJob(context, id).state !== 'running') {
          return (
            cancelPending(context, id, 'cancelled', 'Cancelled while it waited') || keepCancelled(context, id)
          );
        }
        const runId = markCancelling(context, id);
        if (runId === null) return false;
        runIds.push(runId);
        onStopping?.(id);
        return true;
      }).length,
  );
  for (const runId of runIds) runner.find(runId)?.abort('cancelled');
  // A drain may have been waiting for a slot for one of these jobs.
  runner.wake();
  return changed;
}

export const NOT_RUNNING: readonly JobState[] = ['pending', 'succeeded', 'failed', 'cancelled'];

export interface Retried {
  changed: number;
  /** Jobs that a newer one has replaced, to which the retry went instead. */
  redirected: { id: number; to: number }[];
  refused: { id: number; message: string; hint: string }[];
  /** For each job whose queue has been removed, the name of that queue. */
  removedQueues: string[];
}

export function refuseReplaced(
  context: QueueContext,
  id: number,
): Extract<RetryPlan, { type: 'refuse' }> | undefined {
  const newer = findReplacement(context, id);
  if (newer === null) return undefined;
  const how = requireJob(context, id).schedule ? 'the next run of its schedule' : 'which has the same key';
  const message = `Job ${newer}, ${how}, has replaced job ${id}.`;
  return { type: 'refuse', message, hint: `Retry that job, or add a copy of this one: lull copy ${id}` };
}

function planRetry(context: QueueContext, id: number): RetryPlan | undefined {
  const replaced = refuseReplaced(context, id);
  if (replaced) return replaced;
  const job = findOwnedJob(context, id);
  const plan = job && askPolicies(context, (policy) => policy.planRetry?.(job));
  return plan ?? askPolicies(context, (policy) => policy.refuseRetry?.(id)) ?? refuseBrokenRetry(context, id);
}

/** A job whose queue has been removed goes to the default queue, or with `skipRemovedQueues` stays as it is. */
export function retryJobs(
  { context }: Runtime,
  ids: number[],
  from: readonly JobState[],
  skipRemovedQueues = false,
): Retried {
  return context.catalog.transact(() => {
    const retried: Retried = { changed: 0, redirected: [], refused: [], removedQueues: [] };
    for (const id of ids) {
      const { state } = requireJob(context, id);
      const plan = from.some((each) => each === state) ? planRetry(context, id) : undefined;
      if (plan?.type === 'refuse') {
        retried.refused.push({ id, message: plan.message, hint: plan.hint });
        continue;
      }
      if (plan) retried.redirected.push({ id, to: plan.jobId });
      if (plan) moveDependents(context, id, plan.jobId);
      const { requeued, removedQueue } = requeue(context, plan?.jobId ?? id, from, skipRemovedQueues);
      if (requeued) retried.changed += 1;
      if (removedQueue !== null) retried.removedQueues.push(removedQueue);
    }
    return retried;
  });
}
