import type { RunOutcome } from '../../contract/index.ts';
import { startStopwatch, type Clock } from '../../timers/clock.ts';
import { renew, type Claim } from '../claim/claims.ts';
import type { Consumer } from '../claim/consumer.ts';
import { Dispatcher, type Assignment } from '../claim/dispatcher.ts';
import type { QueueContext } from '../context.ts';
import { isStandalone, runBegan, slotFreed } from '../events.ts';
import { decodeGate, hasLocks } from '../gate.ts';
import { forgetRun, type Handlers, type Registration, type Work } from '../handlers.ts';
import type { StoredEnding } from '../outcome.ts';
import type { PriorityOrder } from '../priority-picker.ts';
import type { Owners } from '../store/owners.ts';
import { requireQueue } from '../store/queues.ts';
import { recordLosses, type RecoveredJob } from '../store/recovery-log.ts';
import { ActiveRun, BARE_SUCCESS } from './active-run.ts';
import { continueRun, pauseForUser } from './pausing.ts';
import { settle, settleBareSuccesses } from './settle.ts';

const PROGRESS_DELAY_MS = 250;
/** A run that is settled this soon after its start cannot have included a sleep, so its two times say how long it took. */
const BRIEF_MS = 1000;

export interface RunnerOptions {
  clock: Clock;
  priorities: PriorityOrder;
  /** Schedules a call of `renewLeases`, and a step, no later than this time. */
  renewBy: (at: number) => void;
}

interface Slot {
  run: ActiveRun;
  consumer: Consumer | null;
  /** Set when the handler has returned. The slot stays in use until the ending is committed. */
  ending: StoredEnding | 'left' | null;
  returned: Promise<void>;
  startedAt: number;
  /** How long a handler in this process took to return. */
  activeMs?: number;
  /** Its run is flushing or has ended, and a step has given the slot to another. */
  isFreed?: true;
}

/** Runs jobs for its consumers. Each step settles the runs that have ended and refills the slots, in one commit. */
export class Runner {
  readonly #context: QueueContext;
  readonly #handlers: Handlers;
  readonly #owners: Owners;
  readonly #dispatcher: Dispatcher;
  readonly #clock: Clock;
  readonly #renewBy: RunnerOptions['renewBy'];
  readonly #slots = new Map<number, Slot>();
  /** The consumer to notify when a run on a worker ends, by run id. */
  readonly #onWorkers = new Map<number, Consumer>();
  #consumers: Consumer[] = [];
  /** The queue of each command that may still be running, and that a recovery could not adopt. */
  #unadoptedQueues: string[] = [];
  #stepDue: NodeJS.Immediate | undefined;

  constructor(context: QueueContext, handlers: Handlers, owners: Owners, options: RunnerOptions) {
    this.#context = context;
    this.#handlers = handlers;
    this.#owners = owners;
    this.#dispatcher = new Dispatcher(context, handlers, options.priorities, options.renewBy);
    this.#clock = options.clock;
    this.#renewBy = options.renewBy;
  }

  get runs(): ActiveRun[] {
    return [...this.#slots.values()].map((slot) => slot.run);
  }

  find(runId: number): ActiveRun | undefined {
    return this.#slots.get(runId)?.run;
  }

  /** Resolves when the run's handler has returned. */
  returned(run: ActiveRun): Promise<void> {
    return this.#slots.get(run.claim.runId)?.returned ?? Promise.resolve();
  }

  /** The newest consumer is served first, so a drain gets slots before the host's own serving does. */
  add(consumer: Consumer): void {
    this.#consumers = [consumer, ...this.#consumers];
    this.wake();
  }

  remove(consumer: Consumer): void {
    this.#consumers = this.#consumers.filter((other) => other !== consumer);
    if (this.#consumers.length === 0) this.#dispatcher.rates.stopWaiting();
    for (const [runId, waiting] of this.#onWorkers) if (waiting === consumer) this.#onWorkers.delete(runId);
    // A drain that fails leaves runs behind, which must yield again.
    for (const slot of this.#slots.values()) if (slot.consumer === consumer) slot.run.forced = false;
  }

  /**
   * Offers the drains a run that its queue's rules stop. It holds a slot, for which a drain would otherwise wait. Returns
   * whether one took it. None takes a run that a need or its user has paused, since it could not continue it.
   */
  offerToDrains(run: ActiveRun): boolean {
    const { runId, jobId } = run.claim;
    const slot = this.#slots.get(runId);
    if (!slot || slot.ending !== null || run.aborted) return false;
    if (run.pauses.has('need') || run.pauses.has('user')) return false;
    const queue = requireQueue(this.#context, run.claim.queue);
    const drain = this.#consumers.find((each) => each.takeOver?.(queue, { jobId, isPaused: run.paused }));
    if (!drain) return false;
    slot.consumer = drain;
    run.forced = true;
    continueRun(this.#context, run, 'queue', 'By a drain');
    this.#context.catalog.mark('drains');
    return true;
  }

  /** Call when a run on a worker has been settled, which frees a place for another. */
  noteSettledOnWorker(runId: number, jobId: number, outcome: RunOutcome): void {
    this.#onWorkers.get(runId)?.ended?.(jobId, outcome, { onWorker: true });
    this.#onWorkers.delete(runId);
    this.wake();
  }

  /** Takes over a run whose process outlived its engine. */
  adopt(claim: Claim, registration: Registration, resume: Work<unknown, unknown>): ActiveRun {
    return this.#start(claim, registration, resume, null);
  }

  /** Keeps a slot in use for each of these, in place of those given before. */
  reserveSlots(queues: string[]): void {
    if (this.#unadoptedQueues.length > 0) this.wake();
    this.#unadoptedQueues = queues;
  }

  /** Schedules a step for the next turn of the event loop, so that runs that end meanwhile share its commit. */
  wake(): void {
    if (this.#stepDue || (this.#consumers.length === 0 && this.#slots.size === 0)) return;
    this.#stepDue = setImmediate(() => {
      this.#stepDue = undefined;
      try {
        this.step();
      } catch {
        // `step` has notified the consumers, and keeps the endings for the next step.
      }
    });
  }

  /** Returns how many runs it settled and started. */
  step(): number {
    const ended = [...this.#slots.values()].filter((slot) => slot.ending !== null);
    if (ended.length === 0 && this.#consumers.length === 0) return 0;
    try {
      const now = this.#context.now();
      const ownerId = this.#owners.register();
      const assignments = this.#context.catalog.transact(() => {
        this.#settle(ended, now);
        this.#freeFlushingSlots();
        // With `now`, a run would be recorded as starting before the one whose lock or slot it takes had ended.
        return this.#dispatcher.fill(this.#consumers, this.#slotsInUse(), ownerId, this.#context.now());
      });
      this.#dispatcher.rates.afterCommit();
      for (const slot of ended) this.#release(slot);
      for (const assignment of assignments) this.#begin(assignment);
      for (const consumer of this.#consumers) if (consumer.stepped?.(now)) this.remove(consumer);
      return ended.length + assignments.length;
    } catch (error) {
      // The rolled-back step may have called `wake`, which would repeat the failing step in a busy loop.
      clearImmediate(this.#stepDue);
      this.#stepDue = undefined;
      this.#dispatcher.rates.stopWaiting();
      for (const consumer of this.#consumers) if (consumer.failed(error)) this.remove(consumer);
      this.#renewBy(this.#context.now() + 1000);
      throw error;
    }
  }

  /** Renews every lease and stores progress. Returns the delay until the next renewal, or null if nothing runs. */
  renewLeases(): number | null {
    const { runs } = this;
    if (runs.length === 0) return null;
    const now = this.#context.now();
    const results = this.#context.catalog.transact(() => {
      this.#context.catalog.mark('jobs');
      return runs.map((run) =>
        renew(this.#context, run.claim.runId, now + run.registration.leaseMs, run.progress),
      );
    });
    results.forEach((result, index) => result !== 'renewed' && runs[index]?.abort(result));
    return Math.floor(Math.min(...runs.map((run) => run.registration.leaseMs)) / 3);
  }

  #freeFlushingSlots(): void {
    for (const slot of this.#slots.values()) {
      if (slot.ending === null && slot.run.hasFreedSlot) this.#free(slot);
    }
  }

  /** Only once, even if the step fails. Each time starts a probe, whose end would wake the failing step again. */
  #free(slot: Slot): void {
    const { gate } = slot.run.claim;
    if (gate !== '' && !slot.isFreed) this.#context.catalog.emit(slotFreed, { gate });
    slot.isFreed = true;
  }

  #slotsInUse(): Map<string, number> {
    const taken = new Map<string, number>();
    for (const queue of this.#unadoptedQueues) taken.set(queue, (taken.get(queue) ?? 0) + 1);
    for (const { run, ending, isFreed } of this.#slots.values()) {
      if (ending === null && !isFreed) taken.set(run.claim.queue, (taken.get(run.claim.queue) ?? 0) + 1);
    }
    return taken;
  }

  #settle(ended: Slot[], now: number): void {
    const losses: RecoveredJob[] = [];
    const isBare = ({ run, ending, startedAt }: Slot): boolean =>
      ending === BARE_SUCCESS &&
      Math.abs(now - startedAt) < BRIEF_MS &&
      run.progress === null &&
      (run.claim.gate === '' || !hasLocks(decodeGate(run.claim.gate))) &&
      isStandalone(run.claim);
    const stale = settleBareSuccesses(
      this.#context,
      ended.filter(isBare).map(({ run }) => run.claim),
    );
    for (const slot of ended) {
      const { run, consumer, ending } = slot;
      const { runId, jobId, name } = run.claim;
      this.#free(slot);
      if (isBare(slot)) {
        consumer?.ended?.(jobId, stale.includes(runId) ? null : 'succeeded');
        continue;
      }
      if (ending === null || ending === 'left') {
        consumer?.ended?.(jobId, 'interrupted');
        continue;
      }
      const options = {
        backoff: run.registration.task.backoff,
        progress: run.progress,
        activeMs: slot.activeMs,
      };
      const plan = settle(this.#context, runId, ending, options);
      consumer?.ended?.(jobId, plan?.outcome ?? null, { byLapse: ending.lapse !== undefined });
      if (plan?.outcome === 'lost' && run.registration.kept && !run.isReported)
        losses.push({ jobId, name, settlement: plan });
    }
    if (losses.length > 0) recordLosses(this.#context, losses, 'keeper');
  }

  #release({ run, ending }: Slot): void {
    this.#slots.delete(run.claim.runId);
    if (ending !== 'left') forgetRun(run.registration, run.claim.runId);
  }

  #begin({ claim, consumer, onWorker }: Assignment): void {
    if (onWorker && consumer.ended) this.#onWorkers.set(claim.runId, consumer);
    const registration = this.#handlers.byKind.get(claim.kind);
    if (registration && !onWorker) this.#start(claim, registration, registration.work, consumer);
  }

  #start(
    claim: Claim,
    registration: Registration,
    work: Work<unknown, unknown>,
    consumer: Consumer | null,
  ): ActiveRun {
    const onProgress = (): void => this.#renewBy(this.#context.now() + PROGRESS_DELAY_MS);
    const noteBegun = (): void => this.#dispatcher.rates.noteBegun(claim.runId);
    const onLive = (): void => {
      noteBegun();
      this.#context.catalog.mark('jobs');
      if (run.hasFreedSlot) this.wake();
    };
    const run = new ActiveRun(this.#context, claim, registration, {
      clock: this.#clock,
      onProgress,
      onLive,
      onSending: noteBegun,
    });
    run.forced = consumer?.forcesRuns ?? false;
    // The handler starts after this step has returned, so that it can call back into the engine.
    const returned = Promise.resolve().then(async () => {
      const elapsedMs = startStopwatch(this.#clock);
      const performed = run.perform(work);
      // Commands and requests, which alone have hooks to clean up, say themselves when they have begun.
      if (!registration.cleanUp) noteBegun();
      slot.ending = await performed;
      noteBegun();
      if (!registration.kept) slot.activeMs = Math.round(elapsedMs());
      this.wake();
    });
    const slot: Slot = { run, consumer, ending: null, returned, startedAt: this.#context.now() };
    this.#slots.set(claim.runId, slot);
    if (claim.gate !== '') {
      const { forced = false, paused } = decodeGate(claim.gate);
      run.isForcedByUser = forced;
      if (paused) pauseForUser(this.#context, run);
      this.#context.catalog.emit(runBegan, { runId: claim.runId, isAdopted: !consumer });
    }
    this.#renewBy(this.#context.now() + Math.floor(registration.leaseMs / 3));
    return run;
  }
}
