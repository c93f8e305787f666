// Waiting for many jobs at once: those of a queue, of a batch's pass, or of a workflow.
import {
  describeBatchState,
  describeBatchWork,
  describeDetail,
  describeJob,
  listCounts,
  LullError,
  toIso,
  type Batch,
  type Input,
  type JobCounts,
  type JobFilter,
  type WorkflowDetail,
} from '../../contract/index.ts';
import { stuckOn } from './awaited-job.ts';
import { findPausedJob, findPausedRuns } from './paused-job.ts';
import type { Session } from './session.ts';
import { waitUntilOver } from './wait-until.ts';

/** With no engine, only a recovery records that a command has ended. */
async function collectEndedRuns(session: Session, filter: JobFilter): Promise<void> {
  if (session.hasEngine) return;
  const { items } = await session.call('jobs.list', { ...filter, states: ['running'] });
  if (items.some((job) => job.uncollected || job.cancelling)) await session.call('recoveries.run', {});
}

/** Only an engine would see a hook end. */
async function owesHooks(session: Session, of: Input<'hooks.owed'>): Promise<boolean> {
  return session.hasEngine && (await session.call('hooks.owed', of)).count > 0;
}

/** Waits until a queue, or every queue, has no job that waits or runs. Counts those that ended meanwhile. */
export async function waitForQueue(session: Session, queue: string | undefined): Promise<JobCounts> {
  const since = toIso(Date.now());
  const finished = ({ succeeded, failed, cancelled }: JobCounts): number => succeeded + failed + cancelled;
  const before = finished(await session.call('jobs.count', { queue }));
  await waitUntilOver(session, async () => {
    await collectEndedRuns(session, { queue });
    // A hook may add a job, so the jobs are counted after the hooks as well as before.
    const hadHooks = await owesHooks(session, { queue });
    const counts = await session.call('jobs.count', { queue });
    const { pending, running } = counts;
    if (pending + running === 0 && !hadHooks && !(await owesHooks(session, { queue }))) return null;
    const state = running > 0 ? 'running' : 'pending';
    const [job] = (await session.call('jobs.list', { queue, states: [state], limit: 1 })).items;
    const done = Math.max(0, finished(counts) - before);
    return {
      subject: queue === undefined ? 'the jobs' : `queue "${queue}"`,
      done,
      total: done + pending + running,
      detail:
        running > 1
          ? listCounts({ running })
          : job
            ? `Job ${job.id}: ${describeJob(job) || job.state}`
            : 'Running hooks',
      stuck:
        running > 1
          ? await findPausedRuns(session, { queue })
          : job && ((await findPausedJob(session, job)) ?? stuckOn(job)),
    };
  });
  return session.call('jobs.count', { queue, since });
}

/** Waits for the open pass and its hook. It also returns if Lull pauses the batch, which leaves that pass open. */
export async function waitForPass(session: Session, name: string): Promise<Batch> {
  let batch = await session.call('batches.get', { name });
  const { openPass, lastPass, spec } = batch;
  if (!openPass && !lastPass && !spec.watch)
    throw new LullError(
      'conflict',
      `Batch "${name}" has had no pass.`,
      `To begin one: lull add --batch NAME`,
    );
  await waitUntilOver(session, async () => {
    await collectEndedRuns(session, { batch: name });
    batch = await session.call('batches.get', { name });
    const isOpen = openPass !== null && batch.openPass?.id === openPass.id;
    if (isOpen && batch.warning) return null;
    if (!isOpen && !(await owesHooks(session, { batch: name }))) {
      batch = await session.call('batches.get', { name });
      return null;
    }
    const { total, counts } = batch;
    const doing = describeBatchWork(batch) || describeBatchState(batch);
    return {
      subject: `batch "${name}"`,
      done: total - counts.pending - counts.running,
      total,
      detail: [listCounts({ failed: counts.failed }), doing].filter(Boolean).join(', '),
      stuck: stuckOn(batch),
    };
  });
  return batch;
}

export async function waitForWorkflow(session: Session, id: number): Promise<WorkflowDetail> {
  let workflow = await session.call('workflows.get', { id });
  await waitUntilOver(session, async () => {
    await collectEndedRuns(session, {});
    workflow = await session.call('workflows.get', { id });
    const { state, stepsDone, stepsTotal, awaiting } = workflow;
    if (state !== 'running' && state !== 'paused') return null;
    const [signal] = awaiting;
    let paused: string | undefined;
    for (const step of workflow.steps)
      if (
        step.jobId !== null &&
        step.detail !== null &&
        (step.state === 'queued' || step.state === 'running')
      )
        paused ??= await findPausedJob(session, await session.call('jobs.get', { id: step.jobId }));
    return {
      subject: `workflow ${id}`,
      done: stepsDone,
      total: stepsTotal,
      detail: describeDetail(workflow),
      stuck: state === 'paused' ? 'someone to resume it' : signal ? `the signal "${signal}"` : paused,
    };
  });
  return workflow;
}
