import { z } from 'zod';
import { formatCount } from '../format/numbers.ts';
import { MAX_PAGE, type MethodTable } from '../protocol/method.ts';
import { id } from '../protocol/schemas.ts';
import { job, type Job } from './models.ts';

export type TurnAction = 'front' | 'start' | 'pause' | 'resume';

const turnedJob = job.extend({
  /** False if it was as asked already. */
  changed: z.boolean(),
  /** Like `waitingFor`, without the needs that are not known to be unmet. */
  expectedWait: z.string().nullable(),
});
export type TurnedJob = z.infer<typeof turnedJob>;

/** It acts on all of the jobs or, if the state of one forbids that, on none. */
const turnMethod = {
  input: z.strictObject({
    ids: z.array(id).max(MAX_PAGE, `must be at most ${formatCount(MAX_PAGE)} jobs`),
  }),
  output: z.array(turnedJob),
  reads: [],
} satisfies MethodTable[string];

export const turnMethods = {
  /** Makes waiting jobs the next to start in their queues, in the order given. */
  'jobs.front': turnMethod,
  /** Starts jobs whatever their queues' rules and their start times. They still wait for locks, needs and other jobs. */
  'jobs.start': turnMethod,
  /** Holds waiting jobs, and stops the processes of running commands. */
  'jobs.pause': turnMethod,
  /** Undoes `jobs.pause`, and no other pause. */
  'jobs.resume': turnMethod,
} satisfies MethodTable;

/** Whether it shows as paused. One that a worker has started runs on, and is only held if it comes back. */
export function showsAsPaused({ state, paused, pausedByUser }: Job): boolean {
  return paused || (pausedByUser && state === 'pending');
}

function findWait({ paused, pausedFor, waitReason, expectedWait }: TurnedJob): string | null {
  if (paused) return pausedFor;
  return waitReason === 'slot' ? null : expectedWait;
}

/** What an action has done to a job, and what the job still waits for. */
export function describeTurn(action: TurnAction, turned: TurnedJob): string {
  const { id: jobId, state, changed, queue } = turned;
  const wait = findWait(turned);
  const stillWaits = wait ? ` It still waits for ${wait}.` : '';
  switch (action) {
    case 'front':
      return `Moved job ${jobId} to the front of queue "${queue}".${stillWaits}`;
    case 'start':
      if (wait)
        return `Job ${jobId} still waits for ${wait}, and ${turned.paused ? 'continues' : 'starts'} then.`;
      return state === 'pending' ? `Starting job ${jobId}.` : `Started job ${jobId}.`;
    case 'pause':
      if (!changed) return `Job ${jobId} was paused already.`;
      if (turned.paused) return `Paused job ${jobId}. It keeps its slot and its locks.`;
      return state === 'running'
        ? `Paused job ${jobId}. It is taken back, unless a worker has just started it.`
        : `Paused job ${jobId}.`;
    case 'resume':
      return `${changed ? `Resumed job ${jobId}.` : `Job ${jobId} was not paused by hand.`}${stillWaits}`;
  }
}

/** Follows "Waiting for", where the subject is not the paused job itself. */
export const describeResumeWait = (jobId: number): string => `you to resume job ${jobId}`;

/** For whatever waits on jobs that only their user can let go on. */
export function describePausedByUser(jobIds: number[]): string {
  return jobIds.length === 1
    ? `Job ${jobIds[0]} is paused, and keeps its slot until you resume it.`
    : `Jobs ${jobIds.join(', ')} are paused, and keep their slots until you resume them.`;
}
