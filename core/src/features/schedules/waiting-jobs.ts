import { tryOr } from '../../contract/index.ts';
import type { JobDefinition, OwnedJob, QueueContext, RetryPlan } from '../../queue/context.ts';
import { hasJob } from '../../queue/store/job-reader.ts';
import { redefineWaitingJobs } from '../../queue/store/redefine.ts';
import { definitionOf, findFiring } from './firings.ts';
import { scheduleIdOf, selectSchedules, type ScheduleRow } from './store.ts';

/** Undefined if the stored job cannot be read. That is reported when the schedule fires. */
const tryDefinitionOf = (context: QueueContext, row: ScheduleRow): JobDefinition | undefined =>
  tryOr(() => definitionOf(context, row), undefined);

/** Gives a schedule's definition to its waiting jobs, and returns how many that changed. */
export function updateWaitingJobs(context: QueueContext, row: ScheduleRow): number {
  const definition = tryDefinitionOf(context, row);
  return redefineWaitingJobs(context, { schedule: row.name }, ({ id }) =>
    id > row.jobsAfter ? definition : undefined,
  );
}

export function currentDefinition(context: QueueContext, job: OwnedJob): JobDefinition | undefined {
  const id = scheduleIdOf(context, job);
  const [row] = id === null ? [] : selectSchedules(context, 'id = ?', id);
  return row && tryDefinitionOf(context, row);
}

/** A backfill may have given the job's occurrence a newer job, and the two must not both run. */
export function planRetry(context: QueueContext, job: OwnedJob): RetryPlan | undefined {
  const id = scheduleIdOf(context, job);
  const firing =
    id === null || job.scheduledFor === null ? undefined : findFiring(context, id, job.scheduledFor);
  if (!firing || firing.jobId === job.id) return undefined;
  if (firing.state !== 'succeeded' && hasJob(context, firing.jobId))
    return { type: 'redirect', jobId: firing.jobId };
  return {
    type: 'refuse',
    message: `The occurrence of job ${job.id} has since been run again, as job ${firing.jobId}, which ${firing.state === 'cancelled' ? 'was cancelled' : firing.state}.`,
    hint: firing.state === 'succeeded' ? 'To repeat the work, retry that job.' : 'Backfill that time again.',
  };
}
