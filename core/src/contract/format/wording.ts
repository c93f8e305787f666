import { formatDuration } from './duration.ts';
import type { DrainSummary, QueueWhen, Recovery } from '../system/engine-models.ts';
import type { Job, JobState, JournalEvent } from '../jobs/models.ts';
import type { CommandPayload } from '../jobs/spec.ts';

export function formatCount(count: number): string {
  // The first use of Intl takes 20 ms, and limits are worded while every process starts.
  return Number.isSafeInteger(count)
    ? String(count).replace(/\B(?=(\d{3})+$)/g, ',')
    : count.toLocaleString('en-US');
}

/** `1 job`, `2,000 jobs`. */
export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${formatCount(count)} ${count === 1 ? noun : nouns}`;
}

export function formatBytes(bytes: number): string {
  if (bytes < 1000) return plural(bytes, 'byte');
  const [size, unit] = bytes < 1e6 ? [1e3, 'kB'] : bytes < 1e9 ? [1e6, 'MB'] : [1e9, 'GB'];
  return `${Number((bytes / size).toFixed(1))} ${unit}`;
}

/** A command as one would type it in a shell. */
export function formatCommand(command: CommandPayload['command']): string {
  if (typeof command === 'string') return command;
  return command
    .map((word) => (/^[\p{L}\p{N}_@%+=:,./-]+$/u.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`))
    .join(' ');
}

/** Without any password that the address holds. */
export function formatRequest({ method, url }: { method: string; url: string }): string {
  return `${method} ${url.replace(/^(\w+:\/\/)[^/]*@/, '$1')}`;
}

export const STATE_WORDS: Record<JobState, string> = {
  pending: 'Pending',
  running: 'Running',
  succeeded: 'Succeeded',
  failed: 'Failed',
  cancelled: 'Cancelled',
};

/** For a journal's events, and so for the outcomes of runs. */
export const EVENT_WORDS: Record<JournalEvent, string> = {
  added: 'Added',
  merged: 'Merged',
  started: 'Started',
  adopted: 'Adopted',
  reaped: 'Reaped',
  requeued: 'Retried by hand',
  paused: 'Paused',
  continued: 'Continued',
  succeeded: 'Succeeded',
  retried: 'Failed, to be retried',
  failed: 'Failed',
  abandoned: 'Abandoned',
  snoozed: 'Snoozed',
  interrupted: 'Interrupted',
  cancelled: 'Cancelled',
  lost: 'Lost',
  unstarted: 'Never started',
};

export const WHEN_WORDS: Record<QueueWhen, string> = {
  always: 'Runs jobs as they come',
  idle: 'Runs while you are away',
  manual: 'Runs only when drained',
};

/** A few words on where a job stands, to go beside its state. */
export function describeJob(job: Job): string {
  if (job.waitingFor) return `Waiting for ${job.waitingFor}`;
  if (job.uncollected) return 'Ended while Lull was down; a recovery collects it';
  if (job.cancelling) return 'Being cancelled';
  if (job.paused) return 'Paused until the next lull';
  if (job.stalled) return 'Stalled: its owner is alive but has not renewed the lease';
  if (job.state === 'running' && job.progress) {
    const { done, total, note } = job.progress;
    const share = total === undefined ? formatCount(done) : `${formatCount(done)} of ${formatCount(total)}`;
    return note ? `${share}: ${note}` : share;
  }
  return job.reason ?? (job.worker ? `On ${job.worker}` : '');
}

export function describeCut(bytes: number): string {
  return `[${formatBytes(bytes)} of output cut here]`;
}

export const OUTPUT_REMOVED = 'This output is no longer kept.';

const DRAIN_COUNTS = [
  ['completed', 'completed'],
  ['failed', 'failed'],
  ['abandoned', 'abandoned'],
  ['retried', 'to be retried'],
  ['snoozed', 'snoozed'],
  ['interrupted', 'interrupted'],
  ['cancelled', 'cancelled'],
  ['lost', 'lost'],
] as const;

const DRAIN_STOPS: Record<DrainSummary['stopped'], string> = {
  drained: 'Nothing more is ready.',
  budget: 'Stopped at the job limit.',
  deadline: 'Stopped at the time limit.',
  cancelled: 'Stopped on request.',
};

export function describeDrain(report: DrainSummary): string {
  const counts = DRAIN_COUNTS.filter(([key]) => report[key] > 0).map(
    ([key, words]) => `${formatCount(report[key])} ${words}`,
  );
  const held = report.held > 0 ? ` ${plural(report.held, 'job waits', 'jobs wait')} for something else.` : '';
  const unhandled = report.unhandled > 0 ? ` No handler here for ${plural(report.unhandled, 'job')}.` : '';
  return `${counts.join(', ') || 'No job ran'}. ${DRAIN_STOPS[report.stopped]}${unhandled}${held}`;
}

export function describeRecoveryCause({ cause, afterCrash }: Recovery): string {
  if (cause === 'keeper') return 'After the keeper ended';
  if (cause === 'worker') return 'After a remote run was lost';
  if (afterCrash) return 'After a crash';
  return { start: 'At start', wake: 'On wake', request: 'On request' }[cause];
}

export function describeRecovery({ adopted, reclaimed, reaped, timers, error }: Recovery): string {
  const late = `${timers.fired > 1 ? 'up to ' : ''}${formatDuration(timers.maxLateMs)} late`;
  const stale = timers.retired + timers.superseded;
  const stuck = timers.retireFailures + timers.fireFailures;
  const parts = [
    adopted > 0 && `adopted ${plural(adopted, 'command')} that kept running`,
    reclaimed > 0 && `reclaimed ${plural(reclaimed, 'job')} whose run was lost`,
    reaped > 0 && `reaped ${plural(reaped, 'job')} whose subject is gone`,
    timers.fired > 0 && `fired ${plural(timers.fired, 'timer')} ${late}`,
    timers.redelivered > 0 && `redelivered ${plural(timers.redelivered, 'wake-up')}`,
    stale > 0 && `cleared ${plural(stale, 'stale timer')}`,
    timers.rearmed > 0 && `restored ${plural(timers.rearmed, 'timer')}`,
    timers.orphans > 0 && `found ${plural(timers.orphans, 'orphaned timer')}`,
    stuck > 0 && `could not deal with ${plural(stuck, 'timer')}`,
  ].filter((part) => part !== false);
  const done = new Intl.ListFormat('en-GB').format(parts);
  const sentence = done && `${done.charAt(0).toUpperCase()}${done.slice(1)}.`;
  if (error) return `${sentence} Cut short: ${error}`.trim();
  return sentence || 'Nothing needed recovering.';
}

/** Opens the engine's `problem` when the catalog must be restored, so that the console can offer its own way. */
export const BACKUP_FOUND_DAMAGE = 'The daily backup found damage in the catalog.';
