import type { Catalog } from '../../catalog/catalog.ts';
import { LullError, tryOr, type StopMode } from '../../contract/index.ts';
import type { ProcessProbe } from '../../platform/process-probe.ts';
import { afterAwake, type Clock } from '../../timers/clock.ts';
import { successResult } from '../../timers/timer-result.ts';
import { Timers } from '../../timers/timers.ts';
import { withRetry } from '../../timers/with-retry.ts';
import type { Policy, QueueContext } from '../context.ts';
import { drainStarted, engineClosing, timerRan } from '../events.ts';
import { Handlers } from '../handlers.ts';
import type { QueueParts } from '../recovery/orphans.ts';
import { Recoverer } from '../recovery/recovery.ts';
import type { PriorityOrder } from '../priority-picker.ts';
import { Drain, type DrainTerms } from '../run/drain.ts';
import { Runner } from '../run/runner.ts';
import { trackLaneHeads } from '../store/lane-heads.ts';
import { trackLockLanes } from '../store/lock-lanes.ts';
import { Owners } from '../store/owners.ts';

const LEASES = 'leases';

const LEAVE_GRACE_MS = 5000;

export interface RuntimeOptions {
  catalog: Catalog;
  clock: Clock;
  processes: ProcessProbe;

  priorities?: PriorityOrder | undefined;
}

/** The parts of the queue in one process, without any feature. It runs nothing until it is called. */
export class Runtime implements QueueParts {
  readonly catalog: Catalog;
  readonly clock: Clock;
  readonly context: QueueContext;
  readonly handlers = new Handlers();
  readonly timers: Timers;
  readonly owners: Owners;
  readonly runner: Runner;
  readonly recoverer: Recoverer;
  readonly #readyListeners = new Set<(at: number) => void>();
  readonly #stopping = new AbortController();
  readonly #leaving = new AbortController();
  #closed: Promise<void> | undefined;

  constructor(
    { catalog, clock, processes, priorities = 'weighted' }: RuntimeOptions,
    policies: readonly Policy[],
  ) {
    this.catalog = catalog;
    this.clock = clock;
    trackLaneHeads(catalog);
    trackLockLanes(catalog);
    this.context = {
      catalog,
      clock,
      policies,
      processes,
      now: clock.now,
      onReady: (at) => {
        if (at <= clock.now()) this.runner.wake();
        for (const listener of this.#readyListeners) listener(at);
      },
      abortRun: (runId) => this.runner.find(runId)?.abort('cancelled'),
    };
    this.timers = new Timers(clock, (label, result) => {
      catalog.mark('timers');
      if (result) catalog.emit(timerRan, { label, result });
    });
    this.owners = new Owners(this.context, processes);
    this.runner = new Runner(this.context, this.handlers, this.owners, {
      clock,
      priorities,
      renewBy: (at) => this.#renewBy(at),
    });
    this.recoverer = new Recoverer(this);
  }

  /** Aborted once the engine has begun to close. From then on nothing is claimed. */
  get stopping(): AbortSignal {
    return this.#stopping.signal;
  }

  /** Aborted once the engine is closing and leaves what runs to its keeper. */
  get leaving(): AbortSignal {
    return this.#leaving.signal;
  }

  /** Resolves once the features have done what the jobs that have ended so far owe. */
  async whenIdle(): Promise<void> {
    await Promise.all(this.context.policies.map(async (policy) => policy.whenIdle?.()));
  }

  onReady(listener: (at: number) => void): void {
    this.#readyListeners.add(listener);
  }

  startDrain(options: DrainTerms): Drain {
    if (this.stopping.aborted)
      throw new LullError('unavailable', 'The engine is stopping.', 'Start it again.');
    const signal = AbortSignal.any([this.stopping, ...(options.signal ? [options.signal] : [])]);
    const drain = new Drain(
      this.context,
      this.handlers,
      { ...options, signal },
      (runId) => this.runner.find(runId)?.paused === false,
    );

    this.catalog.emit(drainStarted, undefined);

    // Nothing else wakes a drain that is waiting for a slot when its deadline passes or its signal aborts.
    const wake = (): void => this.runner.wake();
    const { deadline } = options;
    const timer =
      deadline === undefined ? null : this.timers.once(Math.max(0, deadline - this.clock.now()), wake);
    signal.addEventListener('abort', wake);
    const cleanUp = (): void => {
      signal.removeEventListener('abort', wake);
      if (timer !== null) this.timers.cancel(timer);
    };
    drain.report.then(cleanUp, cleanUp);
    this.runner.add(drain);
    // Its first step would end a drain that has nothing to claim, before the rules are next applied.
    for (const run of this.runner.runs) if (run.paused) this.runner.offerToDrains(run);
    return drain;
  }

  /** Stops claiming jobs without closing, for a caller that has not chosen a stop mode yet. */
  stopClaiming(): void {
    this.#stopping.abort();
  }

  /** While one call waits for running jobs, a second call with another mode can end them sooner. */
  close(mode: StopMode): Promise<void> {
    this.#stopping.abort();
    const runsEnded = this.recoverer.finished.then(() => this.#endRuns(mode));
    this.#closed ??= runsEnded.then(() => this.#closeCatalog());
    return this.#closed;
  }

  async #endRuns(mode: StopMode): Promise<void> {
    const { runs } = this.runner;
    const interrupt = (): void => runs.forEach((run) => run.abort('interrupted'));
    if (mode === 'interrupt') interrupt();
    if (mode === 'leave') this.#leaving.abort('left');
    if (mode === 'leave') runs.filter((run) => run.registration.kept).forEach((run) => run.abort('left'));
    // A handler in this process cannot be left running, so it gets a grace period and is then interrupted.
    const cancelGrace = mode === 'leave' ? afterAwake(this.clock, LEAVE_GRACE_MS, interrupt) : null;
    await Promise.all(runs.map((run) => this.runner.returned(run)));
    cancelGrace?.();
    if (mode !== 'wait') return this.#leaving.abort('left');
    // `#closeCatalog` tries the step again, and reports its error.
    tryOr(() => this.runner.step(), 0);
    await this.whenIdle();
  }

  async #closeCatalog(): Promise<void> {
    await this.timers.close();
    await this.recoverer.finished;
    try {
      this.runner.step();
      this.catalog.emit(engineClosing, undefined);
      this.owners.markClosed();
    } finally {
      this.catalog.close();
    }
  }

  #renewBy(at: number): void {
    if (!this.timers.has(LEASES)) {
      const task = withRetry(() => {
        const afterMs = this.runner.renewLeases();
        // Settles any endings that a failed commit left unsettled.
        this.runner.step();
        return successResult(
          this.runner.runs.length,
          afterMs === null ? { type: 'stop' } : { type: 'recur', afterMs },
        );
      });
      this.timers.ensure(LEASES, task, { initialDelayMs: at - this.clock.now() });
    }
    this.timers.request(LEASES, at);
  }
}
