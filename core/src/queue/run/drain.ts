import { requireInteger, type DrainSummary, type RunOutcome } from '../../contract/index.ts';
import type { Consumer } from '../claim/consumer.ts';
import { askPolicies, remoteStateOf, type QueueContext } from '../context.ts';
import type { Handlers } from '../handlers.ts';
import type { QueueRow } from '../queue-row.ts';
import {
  countJobs,
  countReady,
  earliestReady,
  pendingLanes,
  type Lane,
  type LaneKey,
} from '../store/backlog.ts';
import { followsWorkingRun } from '../store/dependency-rows.ts';
import { whyGateClosed } from '../store/gates.ts';
import { canRunOnWorker } from '../store/handovers.ts';
import { hasReadyHead } from '../store/lane-heads.ts';
import { willLocksFree } from '../store/lock-waits.ts';
import { findQueue, listQueues, requireQueue } from '../store/queues.ts';
import { rateWaitMs, whyRateHolds } from '../store/rates.ts';
import { countResultsOf } from '../store/results.ts';

export interface DrainOptions {
  /** Defaults to all queues that are not paused. */
  queue?: string | undefined;
  /** The most jobs to claim or continue. */
  maxJobs?: number | undefined;
  /** No job is claimed from this instant on. */
  deadline?: number | undefined;
  /** Stops further claims. Like the other limits, it does not stop a running job. */
  signal?: AbortSignal | undefined;
}

export interface DrainTerms extends DrainOptions {
  /** False to end when a rate is used up, as if its queue's jobs were delayed until then. */
  waitsForRate?: boolean;
}

export type DrainReport = Omit<DrainSummary, 'nextReadyAt'> & { nextReadyAt: number | null };

const TALLIES = {
  succeeded: 'completed',
  retried: 'retried',
  failed: 'failed',
  abandoned: 'abandoned',
  interrupted: 'interrupted',
  snoozed: 'snoozed',
  cancelled: 'cancelled',
  lost: 'lost',
  unstarted: 'interrupted',
} as const satisfies Record<RunOutcome, keyof DrainReport>;

const total = (lanes: Lane[]): number => lanes.reduce((sum, lane) => sum + lane.pending, 0);

/** Runs ready jobs within its limits, ignoring each queue's `when`, and waits for the jobs that it started or took over. */
export class Drain implements Consumer {
  readonly forcesRuns = true;
  last: { jobId: number; outcome: RunOutcome } | null = null;
  readonly #context: QueueContext;
  readonly #handlers: Handlers;
  readonly #options: DrainTerms;
  readonly #isWorking: (runId: number) => boolean;
  readonly #result = Promise.withResolvers<DrainReport>();
  // prettier-ignore
  readonly #tally = { completed: 0, retried: 0, failed: 0, abandoned: 0, interrupted: 0, snoozed: 0, cancelled: 0, lost: 0 };
  readonly #continued: number[] = [];
  readonly #completed: number[] = [];
  #claimed = 0;
  #running = 0;
  /** How many of the running jobs are on workers. */
  #runningOnWorkers = 0;
  #interrupted = false;

  /** It waits for a run that has a lock, or that a job follows, only if `isWorking` accepts it. Any other may take days. */
  constructor(
    context: QueueContext,
    handlers: Handlers,
    options: DrainTerms,
    isWorking: (runId: number) => boolean,
  ) {
    if (options.queue !== undefined) requireQueue(context, options.queue);
    if (options.maxJobs !== undefined) requireInteger('maxJobs', options.maxJobs, 0);
    if (options.deadline !== undefined) requireInteger('deadline', options.deadline);
    this.#context = context;
    this.#handlers = handlers;
    this.#options = options;
    this.#isWorking = isWorking;
  }

  get report(): Promise<DrainReport> {
    return this.#result.promise;
  }

  /** Read from the jobs, so that it has the successes that a hook has since turned into warnings. */
  countResults(): Pick<DrainReport, 'warned' | 'skipped'> {
    const { warned, skipped } = countResultsOf(this.#context, this.#completed);
    return { ...(warned > 0 && { warned }), ...(skipped > 0 && { skipped }) };
  }

  get finished(): number {
    return this.#claimed - this.#running;
  }

  /** The paused jobs that it has continued. */
  get continued(): number[] {
    return [...this.#continued];
  }

  progress(): { finished: number; running: number; remaining: number; waitingFor?: string } {
    const allowed = this.claimLimit(this.#context.now());
    const kinds = [...this.#handlers.byKind.keys()];
    const queues = this.#queues().map(({ name }) => name);
    const remaining = allowed > 0 ? Math.min(allowed, countReady(this.#context, queues, kinds)) : 0;
    const [wait] = this.#queues()
      .filter(
        ({ name, rate }) => rate !== null && remaining > 0 && countJobs(this.#context, name).pending > 0,
      )
      .flatMap((queue) => whyRateHolds(this.#context, queue) ?? []);
    return {
      finished: this.finished,
      running: this.#running,
      remaining,
      ...(wait && { waitingFor: wait.words }),
    };
  }

  readyBy(queue: QueueRow, now: number): number | null {
    return this.accepts(queue) ? now : null;
  }

  accepts(queue: QueueRow): boolean {
    return !queue.paused && this.covers(queue);
  }

  covers({ name }: QueueRow): boolean {
    return (this.#options.queue ?? name) === name;
  }

  claimLimit(now: number): number {
    return this.#stopReason(now) ? 0 : (this.#options.maxJobs ?? Infinity) - this.#claimed;
  }

  started(_queue: QueueRow, onWorker: boolean): void {
    this.#runningOnWorkers += Number(onWorker);
    this.#claimed += 1;
    this.#running += 1;
  }

  takeOver(queue: QueueRow, { jobId, isPaused }: { jobId: number; isPaused: boolean }): boolean {
    if (!this.accepts(queue) || this.claimLimit(this.#context.now()) <= 0) return false;
    this.started(queue, false);
    if (isPaused) this.#continued.push(jobId);
    return true;
  }

  ended(jobId: number, settledAs: RunOutcome | null, { onWorker = false, byLapse = false } = {}): void {
    const outcome = settledAs ?? 'lost';
    this.#runningOnWorkers -= Number(onWorker);
    // An interruption on a worker does not stop the drain, since another worker can take the job. Nor does a
    // lapsed need, which holds back only the jobs that have it.
    this.#interrupted ||= !onWorker && !byLapse && TALLIES[outcome] === 'interrupted';
    this.#running -= 1;
    this.#tally[TALLIES[outcome]] += 1;
    if (outcome === 'succeeded') this.#completed.push(jobId);
    this.last = { jobId, outcome };
  }

  stepped(now: number): boolean {
    // An aborted drain does not wait for runs on workers: they continue without it, and there may be no worker.
    if (this.#running > (this.#options.signal?.aborted ? this.#runningOnWorkers : 0)) return false;
    const isOpen = (lane: LaneKey): boolean =>
      this.#handlers.byKind.has(lane.kind) &&
      !whyGateClosed(this.#context, lane.gate) &&
      willLocksFree(this.#context, lane, this.#isWorking) &&
      !this.#lacksRedis(lane);
    const stop = this.#stopReason(now);
    // Reading every lane between two jobs would make each job pay for all that wait.
    const isReady = (queue: QueueRow): boolean =>
      this.#rateDelayMs(queue) === 0 && hasReadyHead(this.#context, queue.name, now, isOpen);
    if (!stop && this.#queues().some(isReady)) return false;
    const { handled, unhandled, pending } = this.#lanes();
    const open = handled.filter(isOpen);
    const nextReadyAt = this.#earliestStart(open);
    // A ready job that was not claimed waits for a probe of its needs or for a slot, or was added by this very step,
    // which can be after `now`.
    if (!stop && nextReadyAt !== null && nextReadyAt <= this.#context.now()) return false;
    const names = this.#queues().map(({ name }) => name);
    // A job may follow one that this process was already running, which is not the drain's own.
    const hasHeld = handled.length > open.length;
    if (!stop && hasHeld && followsWorkingRun(this.#context, names, this.#isWorking)) return false;
    const pausedQueues = this.#pausedQueues();
    const haltedBatches = askPolicies(this.#context, (policy) => policy.haltedBatches?.(names));
    this.#result.resolve({
      ...this.#tally,
      ...this.countResults(),
      stopped: stop ?? 'drained',
      moreToDo: stop !== null,
      unhandled,
      held: pending() - unhandled - total(open),
      nextReadyAt,
      ...(pausedQueues.length > 0 && { pausedQueues }),
      ...(haltedBatches && { haltedBatches }),
      ...(this.#continued.length > 0 && { continued: this.#continued }),
    });
    return true;
  }

  failed(error: unknown): boolean {
    this.#result.reject(error);
    return true;
  }

  #rateDelayMs(queue: QueueRow): number {
    return this.#options.waitsForRate === false ? rateWaitMs(this.#context, queue) : 0;
  }

  #earliestStart(lanes: Lane[]): number | null {
    const context = this.#context;
    if (this.#options.waitsForRate !== false) return earliestReady(context, lanes);
    const times = this.#queues().flatMap((queue) => {
      const at = earliestReady(
        context,
        lanes.filter((lane) => lane.queue === queue.name),
      );
      const delayMs = this.#rateDelayMs(queue);
      return at === null ? [] : delayMs > 0 ? Math.max(at, context.now() + delayMs) : at;
    });
    return times.length > 0 ? Math.min(...times) : null;
  }

  #pausedQueues(): { name: string; pending: number }[] {
    return listQueues(this.#context)
      .filter(({ name, paused }) => paused && (this.#options.queue ?? name) === name)
      .map(({ name }) => ({ name, pending: countJobs(this.#context, name).pending }))
      .filter(({ pending }) => pending > 0);
  }

  #lacksRedis(lane: LaneKey): boolean {
    const { queue } = lane;
    const url = canRunOnWorker(lane) ? findQueue(this.#context, queue)?.remote : null;
    return typeof url === 'string' && ['down', 'off'].includes(remoteStateOf(this.#context, { queue, url }));
  }

  #stopReason(now: number): Exclude<DrainReport['stopped'], 'drained'> | null {
    const { signal, maxJobs = Infinity, deadline = Infinity } = this.#options;
    if (signal?.aborted || this.#interrupted) return 'cancelled';
    if (this.#claimed >= maxJobs) return 'budget';
    return now >= deadline ? 'deadline' : null;
  }

  #queues(): QueueRow[] {
    return listQueues(this.#context).filter((queue) => this.accepts(queue));
  }

  #lanes(): { handled: Lane[]; unhandled: number; pending: () => number } {
    const queues = this.#queues();
    const lanes = pendingLanes(this.#context).filter((lane) =>
      queues.some(({ name }) => name === lane.queue),
    );
    const handled = lanes.filter((lane) => this.#handlers.byKind.has(lane.kind));

    const pending = (): number =>
      queues.reduce((sum, { name }) => sum + countJobs(this.#context, name).pending, 0);
    return { handled, unhandled: total(lanes) - total(handled), pending };
  }
}
