import { dismissalOf, LullError, type Dismissal } from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import { dismissCancels } from '../../queue/store/dependency-cancels.ts';
import { dismissFailure } from '../../queue/store/failures.ts';
import { requireJob } from '../../queue/store/job-reader.ts';
import { dismissBatch } from '../batches/attention.ts';
import { dismissPingFailure } from '../pings/failures.ts';
import { dismissScheduleFailure } from '../schedules/results.ts';
import { dismissWorkflow } from '../workflows/attention.ts';
import { listAttention } from './attention.ts';
import { listOtherFailures } from './other-failures.ts';

function dismissJob(context: QueueContext, id: number): boolean {
  const { state, workflowId } = requireJob(context, id);
  const isOwn = dismissFailure(context, id);
  return (state === 'failed' && workflowId !== null && dismissWorkflow(context, workflowId)) || isOwn;
}

/** A schedule's latest failure and its failed backfills are two items, and either may have been seen last. */
function checkSeen(context: QueueContext, { schedule, batch, otherJobs, seenJobId }: Dismissal): void {
  const present = listAttention(context)
    .flatMap((item) => dismissalOf(item) ?? [])
    .filter((each) => each.schedule === schedule && each.batch === batch && each.otherJobs === otherJobs);
  if (present.length > 0 && present.every((each) => (each.seenJobId ?? 0) > (seenJobId ?? Infinity)))
    throw new LullError(
      'conflict',
      'Another job has failed in the meantime.',
      'Look at it, then dismiss again.',
    );
}

function dismissNamed(
  context: QueueContext,
  { jobIds = [], pingIds = [], schedule, batch, workflowId, otherJobs, cancelledJobs }: Dismissal,
): number {
  if (batch !== undefined) dismissCancels(context, { batch });
  return [
    ...jobIds.map((id) => dismissJob(context, id)),
    ...pingIds.map((id) => dismissPingFailure(context.catalog, id)),
    schedule !== undefined && dismissScheduleFailure(context, schedule),
    batch !== undefined && dismissBatch(context, batch),
    workflowId !== undefined && dismissWorkflow(context, workflowId),
    cancelledJobs === true && dismissCancels(context) > 0,
    ...(otherJobs ? listOtherFailures(context).map((id) => dismissFailure(context, id)) : []),
  ].filter(Boolean).length;
}

/** Returns how many jobs, schedules, batches and workflows no longer ask for attention. */
export function dismiss(context: QueueContext, dismissal: Dismissal): number {
  return context.catalog.transact(() => {
    if (dismissal.seenJobId !== undefined) checkSeen(context, dismissal);
    const rest = dismissal.all ? listAttention(context).flatMap((item) => dismissalOf(item) ?? []) : [];
    return [dismissal, ...rest].reduce((sum, each) => sum + dismissNamed(context, each), 0);
  });
}
