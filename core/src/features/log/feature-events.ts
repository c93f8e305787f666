import { MIGRATIONS } from '../../catalog/migrations/list.ts';
import {
  describeCause,
  describeHungMount,
  formatBytes,
  formatDuration,
  formatMissed,
  plural,
  REASON_WORDS,
  SECOND,
  toIso,
  type Backup,
  type MissedRange,
} from '../../contract/index.ts';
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

export function workflowFailed({
  id,
  name,
  timedOut,
  step,
}: {
  id: number;
  name: string;
  timedOut: boolean;
  step: string | null;
}): LogEvent {
  const ending = timedOut ? 'timed out' : `failed${step === null ? '' : ` at step "${step}"`}`;
  return {
    level: 'warning',
    event: 'workflow.failed',
    message: `Workflow ${id}, "${name}", ${ending}. For details, run lull workflow show ${id}.`,
    fields: { workflow: id, step },
    subject: name,
  };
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

export function mountChanged({ mount, isHung }: { mount: string; isHung: boolean }): LogEvent {
  const about = { fields: { mount }, subject: mount };
  return isHung
    ? { level: 'warning', event: 'mount.hung', message: describeHungMount(mount), ...about }
    : { level: 'info', event: 'mount.back', message: `${mount} answers again, or was unmounted.`, ...about };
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
  const message = `A command will be tried again, because the keeper (the process that runs commands) has not started it. ${scrub(reason)}`;
  return { level: 'error', event: 'command.delayed', message };
}

export function redisLost(queue: string, error: unknown): LogEvent {
  const message = `Queue "${queue}" cannot hand over jobs.`;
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
