import { LullError, MINUTE, type Job, type JobSpec, type NewJob, type Output } from '../../contract/index.ts';
import type { JobOptions } from '../../queue/job-row.ts';
import { explainWait } from '../../queue/runtime/explain-wait.ts';
import { enqueue } from '../../queue/store/enqueue.ts';
import { readJob } from '../../queue/store/job-reader.ts';
import { replaceRunning } from '../../queue/store/replaced-by-key.ts';
import type { JobPlan } from '../../tasks/job-plan.ts';
import type { OwnerRuntime } from '../feature.ts';
import { findExpectedWait } from '../needs/expected-wait.ts';

/** What only a single job has: its start, what it waits for, and its key. */
type SingleJobOptions = Omit<NewJob, keyof JobSpec>;

export function readStart(
  { clock }: OwnerRuntime,
  { delayMs, runAt }: Pick<NewJob, 'delayMs' | 'runAt'>,
): { start: Pick<JobOptions, 'delayMs' | 'runAt'>; warnings: string[] } {
  if (runAt === undefined) return { start: { delayMs }, warnings: [] };
  const hasPassed = Date.parse(runAt) < clock.now() - MINUTE;
  return {
    start: { delayMs, runAt: Math.max(Date.parse(runAt), clock.now()) },
    warnings: hasPassed ? ['That time has passed, so the job is ready now.'] : [],
  };
}

/** `onStored` is called in the same transaction, unless a merge has added nothing. */
export async function addPlannedJob(
  runtime: OwnerRuntime,
  { task, payload, options }: JobPlan,
  single: SingleJobOptions,
  onStored?: (id: number) => void,
): Promise<Output<'jobs.add'>> {
  const { delayMs, runAt, ...rest } = single;
  const { key, merge } = rest;
  if (merge && !key)
    throw new LullError('invalid', 'A merge needs a key.', 'Give the job a key, or leave the merge out.');
  const { start, warnings } = readStart(runtime, { delayMs, runAt });
  const { id, merged } = runtime.catalog.transact(() => {
    const added = enqueue(runtime.context, task, payload, { ...options, ...rest, ...start });
    if (key && (merge === undefined || merge === 'replace' || merge === 'debounce'))
      replaceRunning(runtime.context, added.id);
    if (added.merged !== 'kept' && added.merged !== 'skipped') onStored?.(added.id);
    return added;
  });
  const job = readJob(runtime.context, id, explainWait(runtime));
  warnings.push(...warnIfCancelled(job));
  const expectedWait = await findExpectedWait(runtime, job);
  return { ...job, merged: merged === 'combined' ? 'replaced' : merged, warnings, expectedWait };
}

/** For a job that was just told to wait for one that has failed. */
export const warnIfCancelled = ({ state, reason }: Job): string[] =>
  state === 'cancelled' ? [`It was cancelled at once. ${reason}. Retrying that brings it back.`] : [];
