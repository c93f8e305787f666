import { cancelPending, markCancelling, requeue } from '../store/job-actions.ts';
import { requireJob } from '../store/job-reader.ts';
import type { JobState } from '../../contract/index.ts';
import type { Runtime } from './runtime.ts';

/** Returns how many of the jobs were unfinished. Another process's run is ended by that process, or by a recovery. */
export function cancelJobs({ context, runner }: Runtime, ids: number[]): number {
  const runIds: number[] = [];
  const changed = context.catalog.transact(
    () =>
      ids.filter((id) => {
        if (requireJob(context, id).state !== 'running') {
          return cancelPending(context, id, 'cancelled', 'Cancelled while it waited');
        }
        const runId = markCancelling(context, id);
        if (runId !== null) runIds.push(runId);
        return runId !== null;
      }).length,
  );
  for (const runId of runIds) runner.find(runId)?.abort('cancelled');
  // A drain may have been waiting for a slot for one of these jobs.
  runner.wake();
  return changed;
}

export const NOT_RUNNING: readonly JobState[] = ['pending', 'succeeded', 'failed', 'cancelled'];

export function retryJobs({ context }: Runtime, ids: number[], from: readonly JobState[]): number {
  return context.catalog.transact(() => ids.filter((id) => requeue(context, id, from)).length);
}
