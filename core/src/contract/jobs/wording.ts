import { formatDuration } from '../format/duration.ts';
import { formatBytes, formatCount } from '../format/numbers.ts';
import { formatMemory } from '../format/size.ts';
import type { Job, JournalEvent, Progress } from './models.ts';
import { describeReason } from './ending-words.ts';

/** For a journal's events, and so for the outcomes of runs. */
export const EVENT_WORDS: Record<JournalEvent, string> = {
  added: 'Added',
  merged: 'Merged',
  started: 'Started',
  adopted: 'Adopted',
  reaped: 'Cancelled, file missing',
  updated: 'Updated',
  edited: 'Edited',
  copied: 'Copied',
  requeued: 'Retried by hand',
  readied: 'Start moved to now',
  waiting: 'Waits',
  released: 'Free to start',
  revived: 'Brought back',
  paused: 'Paused',
  continued: 'Continued',
  resumed: 'Resumed by hand',
  fronted: 'Moved to the front',
  forced: 'Told to start now',
  dismissed: 'Dismissed',
  ping: 'Ping',
  hook: 'Hook',
  succeeded: 'Succeeded',
  retried: 'Failed, to be retried',
  failed: 'Failed',
  abandoned: 'Failed for good',
  snoozed: 'Snoozed',
  interrupted: 'Interrupted',
  cancelled: 'Cancelled',
  lost: 'Lost',
  unstarted: 'Never started',
};

/** In words that follow "Waiting for". */
export const describeMountWait = (mount: string): string => `the drive or share at ${mount} to answer`;

export const A_LULL = 'a lull';

export const describeHungMount = (mount: string): string => `The drive or share at ${mount} does not answer.`;

export const HUNG_MOUNT_HINT = 'Check its connection, or unmount it.';

export function describeProgress({ done, total, unit, note }: Progress): string {
  const whole = unit === 'percent' ? '%' : total === undefined ? '' : ` of ${formatCount(total)}`;
  return `${formatCount(done)}${whole}${note ? `: ${note}` : ''}`;
}

/** The label and value of each figure that a run has. */
export function describeUsage({
  cpuMs,
  peakBytes,
}: Pick<Job, 'cpuMs' | 'peakBytes'>): Record<string, string | null> {
  return {
    'CPU time': cpuMs === null ? null : formatDuration(cpuMs),
    'Peak memory': peakBytes === null ? null : formatMemory(peakBytes),
  };
}

/** A short status to show beside a job's state. */
export function describeJob(job: Job): string {
  if (job.waitingFor) {
    const place = job.atFront ? 'At the front' : job.forced && job.state === 'pending' && 'Told to start';
    return `${place ? `${place}, waiting` : 'Waiting'} for ${job.waitingFor}`;
  }
  if (job.uncollected) return 'Ended while Lull was not running; the next recovery records its result';
  if (job.hook === 'finally') return 'Running its finally hook';
  if (job.cancelling) return 'Being cancelled';
  if (job.stoppingFor) return `Stopping: ${job.stoppingFor}`;
  if (job.paused)
    return job.pausedFor === null || job.pausedFor === A_LULL
      ? 'Paused until the next lull'
      : `Paused, waiting for ${job.pausedFor}`;
  if (job.stalled) return 'Stalled: the process running it is alive but has not renewed its lease';
  if (job.state === 'running' && job.hook)
    return job.hook === 'check' ? 'Checking its work' : `Running its ${job.hook} hook`;
  if (job.hook) return [`Running its ${job.hook} hook`, describeReason(job)].filter(Boolean).join('. ');
  if (job.state === 'running' && job.progress) return describeProgress(job.progress);
  return describeReason(job) || (job.worker ? `On ${job.worker}` : '');
}

export function describeCut(bytes: number): string {
  return `[${formatBytes(bytes)} of output cut here]`;
}

export const OUTPUT_REMOVED = 'This output is no longer kept.';
