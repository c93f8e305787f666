// A job that its user has paused can hold up others, which a command that waits for those must say.
import { describeResumeWait, MAX_PAGE, type Job, type JobFilter } from '../../contract/index.ts';
import type { Session } from './session.ts';

/** It is looked for after every change, so a long chain is not followed to its start. */
const MAX_LINKS = 10;

/** Words that follow "waits for", if jobs of the filter are running and all of them are paused by hand. */
export async function findPausedRuns(session: Session, filter: JobFilter): Promise<string | undefined> {
  for (const limit of [1, MAX_PAGE]) {
    const { items, next } = await session.call('jobs.list', { ...filter, states: ['running'], limit });
    const [first] = items;
    if (!first || items.some(({ pauseReason }) => pauseReason !== 'job-paused')) break;
    if (next === null) return describeResumeWait(first.id);
  }
  return undefined;
}

/** The same words, if the job is paused by hand, or waits for the end, lock or slot of one that is. */
export async function findPausedJob(session: Session, first: Job): Promise<string | undefined> {
  let job = first;
  for (let links = 0; links < MAX_LINKS; links += 1) {
    const { id, queue, waitReason, pauseReason, waitTarget } = job;
    if (waitReason === 'job-paused' || pauseReason === 'job-paused') return describeResumeWait(id);
    if (waitReason === 'slot') return findPausedRuns(session, { queue });
    if (waitTarget?.type !== 'job') break;
    // It may have ended and been pruned since.
    const other = await session.call('jobs.get', { id: waitTarget.id }).catch(() => null);
    if (!other) break;
    job = other;
  }
  return undefined;
}
