import { MIGRATIONS } from '../../catalog/migrations/list.ts';
import {
  describeCause,
  describeRecovery,
  describeRecoveryCause,
  formatBytes,
  formatDuration,
  formatMissed,
  plural,
  REASON_WORDS,
  SECOND,
  toIso,
  type Backup,
  type MissedRange,
  type Recovery,
} from '../../contract/index.ts';
import type { JobChange } from '../../queue/events.ts';
import type { TimerResult } from '../../timers/timer-result.ts';
import type { BatchWarning } from '../batches/events.ts';
import { describeRefusal, type Refusal } from '../remote/refusal.ts';
import type { LogEvent } from './engine-log.ts';
import { scrub } from './scrub.ts';

export function catalogMigrated(from: number): LogEvent {
  const to = MIGRATIONS.length;
  const message = `The catalog was migrated from format ${from} to format ${to}.`;
  return { level: 'info', event: 'catalog.migrated', message, fields: { from, to } };
}

export function commitFailed({ error }: { error: unknown }): LogEvent {
  return { level: 'error', event: 'catalog.commit-failed', message: 'A change could not be saved.', error };
}

/** Null for a recovery that found nothing. */
export function recoveryEnded(recovery: Recovery): LogEvent | null {
  const { id, cause, afterCrash, adopted, reclaimed, reaped, timers, error } = recovery;
  const found = adopted + reclaimed + reaped + timers.due + timers.rearmed + timers.orphans;
  if (found === 0 && !afterCrash && error === null) return null;
  const done = describeRecovery({ ...recovery, error: error && scrub(error) });
  return {
    level: error !== null ? 'error' : afterCrash || reclaimed > 0 ? 'warning' : 'info',
    event: 'recovery.ended',
    message: `${describeRecoveryCause(recovery)}: ${done.charAt(0).toLowerCase()}${done.slice(1)}`,
    fields: { recovery: id, cause, afterCrash, adopted, reclaimed, reaped, timersFired: timers.fired },
    subject: cause,
  };
}

/** The job's name and reason are left out: a name is the command by default, and a reason can quote anything. */
export function jobFailed({ id, schedule, batch, workflowId }: JobChange, exitCode: number | null): LogEvent {
  const owner =
    (schedule !== null && ` of schedule "${schedule}"`) ||
    (batch !== null && ` of batch "${batch}"`) ||
    (workflowId !== null && ` of workflow ${workflowId}`) ||
    '';
  return {
    level: 'warning',
    event: 'job.failed',
    message: `Job ${id}${owner} failed${exitCode === null ? '' : ` with exit code ${exitCode}`}.`,
    fields: { job: id, exitCode, schedule, batch, workflow: workflowId },
    subject: owner || String(id),
  };
}

export function workflowFailed({
  id,
  name,
  timedOut,
}: {
  id: number;
  name: string;
  timedOut: boolean;
}): LogEvent {
  const message = `Workflow ${id}, "${name}", ${timedOut ? 'timed out' : 'failed'}.`;
  return { level: 'warning', event: 'workflow.failed', message, fields: { workflow: id }, subject: name };
}

export function batchPaused({ name, warning }: { name: string; warning: BatchWarning }): LogEvent {
  const fields = { batch: name, cause: warning.code };
  return {
    level: 'warning',
    event: 'batch.paused',
    message: `Lull paused batch "${name}".`,
    fields,
    subject: name,
  };
}

export function occurrencesMissed(range: MissedRange): LogEvent {
  const { schedule, count, first, last, reason, cause } = range;
  const missed = `${formatMissed(range)} ${count === 1 ? 'run' : 'runs'}`;
  return {
    level: 'warning',
    event: 'schedule.missed',
    message: `Schedule "${schedule}" missed ${missed}. ${REASON_WORDS[reason]}. ${describeCause(cause)}.`,
    fields: { schedule, count, first, last, reason, cause },
    subject: schedule,
  };
}

export function scheduleFailed({ schedule, error }: { schedule: string; error: unknown }): LogEvent {
  const message = `Schedule "${schedule}" cannot fire.`;
  return {
    level: 'error',
    event: 'schedule.failed',
    message,
    fields: { schedule },
    subject: schedule,
    error,
  };
}

export function machineSuspending(): LogEvent {
  return { level: 'info', event: 'machine.sleeping', message: 'The computer is going to sleep.' };
}

export function machineWoke(since: number, now: number): LogEvent {
  const gap = formatDuration(Math.round((now - since) / SECOND) * SECOND);
  const message = `The computer woke, or the engine resumed, after ${gap}.`;
  return {
    level: 'info',
    event: 'machine.woke',
    message,
    fields: { since: toIso(since), gapMs: now - since },
  };
}

export function timerFailed(timer: string, { outcome, error, thrown }: TimerResult): LogEvent {
  return {
    level: 'error',
    event: 'timer.failed',
    message: `The engine's "${timer}" timer ${outcome === 'invariant-failure' ? 'failed and has stopped' : 'is failing'}.`,
    subject: timer,
    ...(thrown === undefined
      ? { fields: { timer, error: error && scrub(error) } }
      : { fields: { timer }, error: thrown }),
  };
}

export function timerRecovered(timer: string, failures: number): LogEvent {
  const message = `The engine's "${timer}" timer works again, after ${plural(failures, 'failure')}.`;
  return { level: 'info', event: 'timer.recovered', message, fields: { timer, failures }, subject: timer };
}

export function commandDelayed({ reason }: { reason: string }): LogEvent {
  const message = `A command could not be started, and will be tried again. ${scrub(reason)}`;
  return { level: 'error', event: 'command.delayed', message };
}

export function redisLost(queue: string, error: unknown): LogEvent {
  const message = `Queue "${queue}" has no connection to Redis.`;
  return { level: 'error', event: 'redis.lost', message, fields: { queue }, subject: queue, error };
}

export function redisBack(queue: string): LogEvent {
  const message = `Queue "${queue}" is connected to Redis again.`;
  return { level: 'info', event: 'redis.reconnected', message, fields: { queue }, subject: queue };
}

/** A worker's own words are left out, because they come from another machine. */
export function messagesRefused({
  queue,
  refusal,
  amount,
}: {
  queue: string;
  refusal: Refusal;
  amount: number;
}): LogEvent {
  const what = refusal.code === 'by-worker' ? 'A worker refused a message.' : describeRefusal(refusal);
  return {
    level: 'warning',
    event: 'redis.refused',
    message: `Queue "${queue}": ${what}`,
    fields: { queue, cause: refusal.code, count: amount },
    subject: `${queue} ${refusal.code}`,
  };
}

export function backupMade({ file, bytes }: Backup): LogEvent {
  const message = `A backup of ${formatBytes(bytes)} was made.`;
  return { level: 'info', event: 'backup.made', message, fields: { file, bytes } };
}

export function jobsPruned(count: number): LogEvent {
  const message = `Pruned ${plural(count, 'finished job')}.`;
  return { level: 'info', event: 'jobs.pruned', message, fields: { count } };
}
