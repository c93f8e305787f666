import {
  LullError,
  type JobDetail,
  type QueueSettings,
  type Recovery,
  type RunOutcome,
} from '../contract/index.ts';
import { FeatureRuntime } from '../features/feature.ts';
import { prune } from '../features/upkeep/pruning.ts';
import type { Handler } from '../queue/handlers.ts';
import type { JobOptions } from '../queue/job-row.ts';
import type { DrainOptions, DrainReport } from '../queue/run/drain.ts';
import { explainWait } from '../queue/runtime/explain-wait.ts';
import { cancelJobs, NOT_RUNNING, retryJobs } from '../queue/runtime/job-control.ts';
import { changeTurns } from '../queue/runtime/job-turns.ts';
import { enqueue, enqueueMany } from '../queue/store/enqueue.ts';
import { readJobDetail } from '../queue/store/job-reader.ts';
import { withResultPath } from '../tasks/staging/with-result-path.ts';
import type { Enqueued } from '../queue/store/merge.ts';
import { readRetention, type Retention } from '../queue/store/prune.ts';
import { setQueue, setQueuePaused } from '../queue/store/queues.ts';
import { requireTask, type Task } from '../queue/task.ts';
import type { Timers } from '../timers/timers.ts';
import { createEngineSchedules, type EngineSchedules } from './engine-schedules.ts';
import { createEngineWorkflows, type EngineWorkflows } from './engine-workflows.ts';

export type RunOneResult =
  | { ran: true; jobId: number; outcome: RunOutcome }
  | { ran: false; unhandled: number; nextReadyAt: number | null };

/** The library's API to one catalog. It starts no job until `runOne` or `drain` is called. */
export interface Engine {
  readonly schedules: EngineSchedules;
  readonly workflows: EngineWorkflows;
  readonly timers: Pick<Timers, 'once' | 'interval' | 'ensure' | 'request' | 'postpone' | 'cancel' | 'list'>;
  handle<P, C>(task: Task<P, C>, handler: Handler<P, C>): void;
  /** `shared` is passed to every run. */
  handle<P, C, Shared>(task: Task<P, C>, handler: Handler<P, C, Shared>, shared: Shared): void;
  enqueue<P, C>(task: Task<P, C>, payload: NoInfer<P>, options?: JobOptions): Enqueued;
  /** Adds all of them in one transaction, or none. */
  enqueueMany<P, C>(task: Task<P, C>, payloads: Iterable<NoInfer<P>>, options?: JobOptions): Enqueued[];
  runOne(options?: Pick<DrainOptions, 'queue'>): Promise<RunOneResult>;
  drain(options?: DrainOptions): Promise<DrainReport>;
  /**
   * Reclaims the jobs of dead processes, and sweeps the workflows' timers. Call it at start, once the handlers are
   * registered.
   */
  recover(): Promise<Recovery>;
  /** Removes old finished jobs, and returns how many. */
  prune(retention?: Partial<Retention>): Promise<number>;
  job(id: number): JobDetail;
  /** Returns false if the job had already finished. */
  cancel(id: number): boolean;
  /** Makes a finished or delayed job ready now. Returns false if it is already running or ready. */
  retry(id: number): boolean;
  /** Makes a waiting job the next to start in its queue. This and the next three throw if its state forbids that. */
  frontJob(id: number): void;
  /** The next drain starts the job past its queue's slots, pause and rate and its own delay, but not past a lock. */
  startJob(id: number): void;
  /** Holds a waiting job. A handler that is running cannot be paused. Returns false if it was paused already. */
  pauseJob(id: number): boolean;
  /** Returns false if the job was not paused. */
  resumeJob(id: number): boolean;
  /** Creates or changes a queue. */
  setQueue(name: string, settings?: Pick<QueueSettings, 'concurrency' | 'when' | 'rate'>): void;
  pauseQueue(name: string): void;
  resumeQueue(name: string): void;
  /** Waits for running jobs, after aborting their signals if `interrupt` is set. */
  close(options?: { interrupt?: boolean }): Promise<void>;
}

export function createEngine(runtime: FeatureRuntime): Engine {
  const { context } = runtime;
  const explain = explainWait(runtime);
  return {
    timers: runtime.timers,
    schedules: createEngineSchedules(runtime),
    workflows: createEngineWorkflows(runtime),
    handle<P, C, Shared>(task: Task<P, C>, handler: Handler<P, C, Shared>, shared?: Shared) {
      requireTask(task);
      if (typeof handler !== 'function')
        throw new LullError('invalid', `The handler of "${task.kind}" is not a function.`, 'Pass one.');
      runtime.handlers.add(task, (run) => handler(run, shared as Shared));
    },
    enqueue: (task, payload, options) => enqueue(context, task, payload, options),
    enqueueMany: (task, payloads, options) => enqueueMany(context, task, payloads, options),
    async runOne({ queue } = {}) {
      const drain = runtime.startDrain({ queue, maxJobs: 1, waitsForRate: false });
      const { unhandled, nextReadyAt } = await drain.report;
      return drain.last ? { ran: true, ...drain.last } : { ran: false, unhandled, nextReadyAt };
    },
    drain: async (options = {}) => runtime.startDrain(options).report,
    recover: () => runtime.recoverer.recover('request'),
    prune: (retention) => prune(runtime, { ...readRetention(context), ...retention }),
    job: (id) => withResultPath(readJobDetail(context, id, explain)),
    cancel: (id) => cancelJobs(runtime, [id]) === 1,
    retry: (id) => retryJobs(runtime, [id], NOT_RUNNING).changed === 1,
    frontJob: (id) => void changeTurns(runtime, 'front', [id]),
    startJob: (id) => void changeTurns(runtime, 'start', [id]),
    pauseJob: (id) => changeTurns(runtime, 'pause', [id]).length === 1,
    resumeJob: (id) => changeTurns(runtime, 'resume', [id]).length === 1,
    setQueue: (name, settings = {}) => void setQueue(context, name, settings),
    pauseQueue: (name) => void setQueuePaused(context, name, true),
    resumeQueue: (name) => void setQueuePaused(context, name, false),
    close: ({ interrupt = false } = {}) => runtime.close(interrupt ? 'interrupt' : 'wait'),
  };
}
