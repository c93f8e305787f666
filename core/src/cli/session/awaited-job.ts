import { describeJob, type Job, type JobDetail, type WaitReason } from '../../contract/index.ts';
import { findPausedJob } from './paused-job.ts';
import type { Session } from './session.ts';
import { waitUntilOver } from './wait-until.ts';

const NEEDS_A_PERSON: (WaitReason | null)[] = [
  'drain',
  'pause',
  'job-paused',
  'queue-paused',
  'batch-paused',
  'workflow-paused',
];

/** What a job waits for, if only a person can end that wait. */
export function stuckOn(
  job: Pick<Job, 'waitReason' | 'waitingFor'> & Partial<Pick<Job, 'pauseReason' | 'pausedFor'>>,
): string | undefined {
  const { waitReason, waitingFor, pauseReason = null, pausedFor } = job;
  const words = NEEDS_A_PERSON.includes(waitReason)
    ? waitingFor
    : NEEDS_A_PERSON.includes(pauseReason) && pausedFor;
  return words || undefined;
}

export async function readJobs(session: Session, ids: number[]): Promise<Job[]> {
  const jobs: Job[] = [];
  for (const id of ids) jobs.push(await session.call('jobs.get', { id }));
  return jobs;
}

/** Reads a job that a command waits for. With no engine, it first runs a recovery to record the job's exit or cancel. */
export async function readAwaitedJob(session: Session, id: number): Promise<JobDetail> {
  const job = await session.call('jobs.get', { id });
  if (session.hasEngine || !(job.uncollected || job.cancelling)) return job;
  await session.call('recoveries.run', {});
  return session.call('jobs.get', { id });
}

/** The hook that a job owes can still add to its output and change its result, but only an engine would see it end. */
export function isOver(session: Session, { finishedAt, hook }: Job): boolean {
  return finishedAt !== null && (!hook || !session.hasEngine);
}

/** Waits for the jobs one after another, so a change costs one read however many there are. */
export async function waitForJobs(session: Session, ids: number[]): Promise<Job[]> {
  const jobs = await readJobs(session, ids);
  await waitUntilOver(session, async () => {
    for (const [index, seen] of jobs.entries()) {
      if (isOver(session, seen)) continue;
      const job = (jobs[index] = await readAwaitedJob(session, seen.id));
      if (isOver(session, job)) continue;
      return {
        subject: `job ${job.id}`,
        done: jobs.filter((each) => each.finishedAt).length,
        total: jobs.length,
        detail: `Job ${job.id}: ${describeJob(job) || job.state}`,
        stuck: stuckOn(job) ?? (await findPausedJob(session, job)),
      };
    }
    return null;
  });
  return jobs;
}
