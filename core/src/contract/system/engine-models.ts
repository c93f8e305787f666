import { z } from 'zod';
import { count, id, jobCounts, time } from '../jobs/models.ts';
import { span } from '../jobs/spec.ts';
import { LIMITS } from '../base/limits.ts';
import { atMost } from '../protocol/sizes.ts';
import { timerSweep } from '../workflows/models.ts';

export const queueWhen = z.enum(['always', 'idle', 'manual']);
export type QueueWhen = z.infer<typeof queueWhen>;

export const onReturn = z.enum(['pause', 'finish', 'interrupt']);
export type OnReturn = z.infer<typeof onReturn>;

export const queueSettings = z.strictObject({
  concurrency: z
    .int()
    .min(1, 'must be at least 1')
    .max(...atMost(LIMITS.slots))
    .optional(),
  when: queueWhen.optional(),
  /** For an idle queue: how long the machine must have been left alone. 5 min at first. */
  idleAfterMs: span.optional(),
  /** For an idle queue. `pause` at first. A request is always left to finish. */
  onReturn: onReturn.optional(),
  /** For an idle queue: work that has waited this long runs anyway. Null for no limit. */
  maxWaitMs: span.nullish(),
  /** Start jobs only on mains power. */
  onAc: z.boolean().optional(),
  /** Keep the machine from sleeping while its jobs run. */
  keepAwake: z.boolean().optional(),
  /** The Redis through which workers get its commands and requests. Null to run them here. */
  remote: z.string().nullish(),
  /** For a remote queue: how many jobs may be with its workers, running or waiting. 1,000 at first. */
  ahead: z
    .int()
    .min(1, 'must be at least 1')
    .max(...atMost(LIMITS.ahead))
    .optional(),
});
export type QueueSettings = z.infer<typeof queueSettings>;

export const queue = z.object({
  name: z.string(),
  concurrency: count,
  when: queueWhen,
  idleAfterMs: count,
  onReturn,
  maxWaitMs: count.nullable(),
  onAc: z.boolean(),
  keepAwake: z.boolean(),
  /** With no password. */
  remote: z.string().nullable(),
  ahead: count,
  paused: z.boolean(),
  counts: jobCounts,
  /** Since when its longest-waiting ready job has waited. */
  oldestReadyAt: time.nullable(),
  finishedLastHour: count,
  /** Why its pending jobs are not running, in words that follow "Waiting for". */
  waitingFor: z.string().nullable(),
});
export type Queue = z.infer<typeof queue>;

const drainReport = z.object({
  completed: count,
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
  /** Pending jobs that wait for a need, their turn or a paused batch. */
  held: count,
  /** When the next job that could be drained is ready. */
  nextReadyAt: time.nullable(),
});
export type DrainSummary = z.infer<typeof drainReport>;

export const drain = z.object({
  id,
  /** Null for all queues. */
  queue: z.string().nullable(),
  maxJobs: count.nullable(),
  deadline: time.nullable(),
  startedAt: time,
  endedAt: time.nullable(),
  /** Stop was asked for, and it waits for the jobs it started. */
  stopping: z.boolean(),
  finished: count,
  running: count,
  /** Ready jobs that it may still start. */
  remaining: count,
  /** Once it has ended, it has a report or an error. */
  report: drainReport.nullable(),
  error: z.string().nullable(),
});
export type Drain = z.infer<typeof drain>;

export const recoveryCause = z.enum(['start', 'wake', 'request', 'keeper', 'worker']);
export type RecoveryCause = z.infer<typeof recoveryCause>;

export const recovery = z.object({
  id,
  at: time,
  elapsedMs: count,
  /** `keeper`: the process that keeps commands ended while the engine ran on. `worker`: a remote run was lost. */
  cause: recoveryCause,
  /** It found that an engine had ended without closing the catalog. */
  afterCrash: z.boolean(),
  adopted: count,
  reclaimed: count,
  reaped: count,
  timers: timerSweep,
  /** Why it was cut short. The counts say how far it came. */
  error: z.string().nullable(),
});
export type Recovery = z.infer<typeof recovery>;

export const recoveryAction = z.enum(['adopted', 'reclaimed', 'reaped']);
export type RecoveryAction = z.infer<typeof recoveryAction>;

export const recoveryItem = z.object({
  id,
  action: recoveryAction,
  /** The job may have been pruned since. */
  jobId: id,
  name: z.string(),
  note: z.string(),
});
export type RecoveryItem = z.infer<typeof recoveryItem>;

const timerOutcome = z.enum(['success', 'no-work', 'retryable-failure', 'invariant-failure']);
export type TimerOutcome = z.infer<typeof timerOutcome>;

export const timer = z.object({
  label: z.string(),
  /** How its latest arming came about. */
  mode: z.enum(['once', 'interval', 'deadline', 'continuation', 'retry']),
  registration: z.enum(['unregistered', 'scheduled', 'running']),
  condition: z.enum(['active', 'idle', 'retrying', 'failed', 'disabled']),
  generation: count,
  nextDueAt: time.nullable(),
  lastOutcome: timerOutcome.nullable(),
  lastWorkCount: count,
  lastError: z.string().nullable(),
  lastSuccessAt: time.nullable(),
  lastFailureAt: time.nullable(),
  failureStreak: count,
  /** Since launch. */
  counts: z.object({
    armings: count,
    runs: count,
    successes: count,
    retryableFailures: count,
    invariantFailures: count,
    staleWakeUps: count,
  }),
});
export type Timer = z.infer<typeof timer>;

export const engineInfo = z.object({
  pid: id,
  host: z.enum(['desktop', 'headless']),
  startedAt: time,
  /** `draining`: it was started by `lull drain`, runs nothing else, and exits with the drain. */
  mode: z.enum(['serving', 'draining', 'stopping']),
});
export type EngineInfo = z.infer<typeof engineInfo>;

export const status = z.object({
  engine: engineInfo.nullable(),
  version: z.string(),
  home: z.string(),
  catalogBytes: count,
  jobs: jobCounts,
  /** What keeps the engine from working, such as a full disk, with the fix. */
  problem: z.string().nullable(),
});
export type Status = z.infer<typeof status>;

/** What becomes of running jobs when the engine stops. */
export const stopMode = z.enum(['leave', 'wait', 'interrupt']);
export type StopMode = z.infer<typeof stopMode>;
