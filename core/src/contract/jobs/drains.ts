import { z } from 'zod';
import { MAX_DURATION_MS } from '../format/duration.ts';
import { listCounts, plural } from '../format/numbers.ts';
import { byId, nothing, type MethodTable } from '../protocol/method.ts';
import { count, id, time } from '../protocol/schemas.ts';
import { describeResultCounts } from './result-wording.ts';

const drainReport = z.object({
  completed: count,
  /** Of `completed`, the warnings and the skips. Each is left out if there is none. */
  warned: count.optional(),
  skipped: count.optional(),
  retried: count,
  /** Out of attempts. */
  failed: count,
  abandoned: count,
  interrupted: count,
  snoozed: count,
  cancelled: count,
  lost: count,
  stopped: z.enum(['drained', 'budget', 'deadline', 'cancelled']),
  moreToDo: z.boolean(),
  /** Pending jobs of kinds that have no handler here. */
  unhandled: count,
  /** Pending jobs that are paused, or wait for a need, their turn or a paused batch. */
  held: count,
  /** When the next job that could be drained is ready. */
  nextReadyAt: time.nullable(),
  /** The queues that it passed over because they are paused. Left out if none of them has a pending job. */
  pausedQueues: z.array(z.object({ name: z.string(), pending: count })).optional(),
  /** The batches of its queues that are paused because of their failures. Left out if there is none. */
  haltedBatches: z.array(z.object({ name: z.string(), failed: count })).optional(),
  /** The paused jobs that it continued, which its counts include. Left out if there is none. */
  continued: z.array(id).optional(),
});
export type DrainSummary = z.infer<typeof drainReport>;

const drain = z.object({
  id,
  /** Null for all queues. */
  queue: z.string().nullable(),
  maxJobs: count.nullable(),
  deadline: time.nullable(),
  startedAt: time,
  endedAt: time.nullable(),
  /** A stop was requested, and it is waiting for the jobs that it started. */
  stopping: z.boolean(),
  finished: count,
  running: count,
  /** Ready jobs that it may still start. */
  remaining: count,
  /** The paused jobs that it has continued so far. An engine of an earlier release leaves it out. */
  continued: z.array(id).optional(),
  /** The running jobs of its queues that their user has paused, which it may have to wait for. Left out if there is none. */
  pausedJobs: z.array(id).optional(),
  /** Set while a queue's rate keeps it from starting a job, in words that follow "Waiting for". */
  waitingFor: z.string().optional(),
  /** Once it has ended, it has a report or an error. */
  report: drainReport.nullable(),
  error: z.string().nullable(),
});
export type Drain = z.infer<typeof drain>;

/** The jobs that a drain has started or may still start. */
export function drainSize({ finished, running, remaining }: Drain): number {
  return finished + running + remaining;
}

export const drainMethods = {
  /** Returns immediately. Progress and the report are in `drains.list`. */
  'drains.start': {
    input: z.strictObject({
      queue: z.string().optional(),
      maxJobs: count.optional(),
      forMs: count.max(MAX_DURATION_MS).optional(),
    }),
    output: drain,
    reads: [],
  },
  /** Starts no more jobs, and lets running ones finish. */
  'drains.stop': { input: byId, output: drain, reads: [] },
  /** Running drains and the latest ended ones of this engine, newest first. */
  'drains.list': { input: nothing, output: z.array(drain), reads: ['drains', 'jobs'] },
} satisfies MethodTable;

const DRAIN_STOPS: Record<DrainSummary['stopped'], string> = {
  drained: 'Nothing more is ready.',
  budget: 'Stopped at the job limit.',
  deadline: 'Stopped at the time limit.',
  cancelled: 'Stopped on request.',
};

/** Such as "Continued paused jobs 3, 4." */
export function describeContinued(jobIds: number[]): string {
  return `Continued paused ${jobIds.length === 1 ? 'job' : 'jobs'} ${jobIds.join(', ')}.`;
}

export function describeDrain(report: DrainSummary): string {
  const { completed, failed, abandoned, retried, snoozed, interrupted, cancelled, lost } = report;
  const counts = listCounts({
    [`completed${describeResultCounts(report)}`]: completed,
    failed,
    abandoned,
    'to be retried': retried,
    snoozed,
    interrupted,
    cancelled,
    lost,
  });
  const held = report.held > 0 ? ` ${plural(report.held, 'job waits', 'jobs wait')} for something else.` : '';
  const unhandled = report.unhandled > 0 ? ` No handler here for ${plural(report.unhandled, 'job')}.` : '';
  const paused = (report.pausedQueues ?? []).map(
    ({ name, pending }) => ` Queue "${name}" is paused, with ${plural(pending, 'pending job')}.`,
  );
  const halted = (report.haltedBatches ?? []).map(
    (batch) => ` Batch "${batch.name}" has halted after ${plural(batch.failed, 'failure')}.`,
  );
  const stop =
    report.stopped === 'drained' && paused.length + halted.length > 0
      ? ''
      : ` ${DRAIN_STOPS[report.stopped]}`;
  const continued = report.continued ? ` ${describeContinued(report.continued)}` : '';
  return `${counts || 'No job ran'}.${continued}${stop}${paused.join('')}${halted.join('')}${unhandled}${held}`;
}

/** Whether jobs that it was asked to run are still pending, apart from those that start later. */
export function leftJobsBehind({ moreToDo, held, unhandled, pausedQueues }: DrainSummary): boolean {
  return moreToDo || held + unhandled > 0 || pausedQueues !== undefined;
}
