import type { JobDetail } from '../contract/index.ts';
import type { Session } from './session.ts';

/** Reads a job that is being waited for. With no engine to do so, it records an end that has come or was asked for. */
export async function readWatched(session: Session, id: number): Promise<JobDetail> {
  const job = await session.call('jobs.get', { id });
  if (session.hasEngine || !(job.uncollected || job.cancelling)) return job;
  await session.call('recoveries.run', {});
  return session.call('jobs.get', { id });
}
