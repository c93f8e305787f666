import { SECOND, type IdleDrainEnd, type Sensors, type WaitReason } from '../../contract/index.ts';
import type { Wait } from '../../queue/context.ts';
import type { QueueRow } from '../../queue/queue-row.ts';
import type { ActiveRun } from '../../queue/run/active-run.ts';
import type { Runtime } from '../../queue/runtime/runtime.ts';
import { earliestInQueue } from '../../queue/store/backlog.ts';
import { isPaused } from '../../queue/store/gates.ts';
import { listQueues } from '../../queue/store/queues.ts';
import { successResult, type TimerResult } from '../../timers/timer-result.ts';
import { withRetry } from '../../timers/with-retry.ts';
import { BuiltInTasks } from '../commands/built-in-tasks.ts';
import type { OwnerRuntime } from '../feature.ts';
import { closeAllIdleDrains, closeIdleDrain, listOpenIdleDrains, openIdleDrain } from './idle-drains.ts';
import { readPause } from './pause.ts';
import { claimableUpTo, findHold, type Hold, type Readings } from './holds.ts';
import { completeSensors, type EngineSensors } from './sensors.ts';
import { applyYield } from './yielding.ts';

const IDLE = 'idle';
const POLL_WHILE_WORKING_MS = 200;
const POLL_WHILE_WAITING_MS = 2 * SECOND;
// Sensor readings expire, so that one from before a sleep cannot start a job.
const READING_EXPIRES_MS = 3 * SECOND;
// An idle drain stays open this long between two jobs, which is enough to probe a need.
const IDLE_DRAIN_GRACE_MS = 10 * SECOND;

/** For each type of hold: why jobs are said to wait, and how it ends an idle drain. */
const HOLD_EFFECTS: Record<Hold['type'], { reason: WaitReason; drainEnd: IdleDrainEnd }> = {
  paused: { reason: 'pause', drainEnd: 'paused' },
  unplugged: { reason: 'power', drainEnd: 'unplugged' },
  'in-use': { reason: 'lull', drainEnd: 'returned' },
  unknown: { reason: 'lull', drainEnd: 'returned' },
};

interface Workload {
  queue: QueueRow;
  runs: ActiveRun[];
  /** When its first job is ready. Infinity if it has no job, or no idle or power rule. */
  readyAt: number;
}

/**
 * Decides when queues with an idle or power rule may run, and pauses or interrupts their jobs when they may not. It
 * reads the sensors only while those queues have work.
 */
export class IdleMonitor {
  readings: Readings = { idle: null, power: null, pausedUntil: null };
  readonly #runtime: Runtime;
  readonly sensors: EngineSensors;
  #holds = new Map<string, Hold | null>();
  #readAt = -Infinity;
  #awake: ReturnType<Sensors['keepAwake']> | null = null;
  #lastPublished = '';

  constructor(runtime: OwnerRuntime) {
    this.#runtime = runtime;
    this.sensors = completeSensors(runtime.owner, runtime.clock, () =>
      runtime.get(BuiltInTasks).keeperPids(),
    );
  }

  get keepingAwake(): boolean {
    return this.#awake?.held() ?? false;
  }

  /** The holds of the queues that have work. */
  get holds(): Hold[] {
    return [...this.#holds.values()].filter((hold) => hold !== null);
  }

  explainWait(queue: QueueRow): Wait | null {
    const hold = this.#holdOf(queue);
    if (hold) return { reason: HOLD_EFFECTS[hold.type].reason, words: hold.words };
    return queue.when === 'idle' && !this.#holds.has(queue.name) ? { reason: 'lull', words: 'a lull' } : null;
  }

  /** The host may claim the queue's jobs that were ready by the returned time. Null means none. */
  claimableUpTo(queue: QueueRow, now: number): number | null {
    if (queue.when === 'manual' || queue.paused) return null;
    const hasFreshReading = this.#holds.has(queue.name) && Math.abs(now - this.#readAt) <= READING_EXPIRES_MS;
    return hasFreshReading || (queue.when === 'always' && !queue.onAc)
      ? claimableUpTo(queue, this.#holdOf(queue), now)
      : null;
  }

  /** Call in the transaction that claims a job outside a requested drain. */
  recordJobStart(queue: QueueRow): void {
    if (queue.when === 'idle')
      openIdleDrain(this.#runtime.context, queue.name, this.#holds.get(queue.name) ? 'max-wait' : 'lull');
  }

  start(serves: boolean): void {
    const { catalog, clock, timers, stopping } = this.#runtime;
    timers.ensure(
      IDLE,
      withRetry(() => this.#refreshIdle(serves)?.then(() => this.#poll(serves)) ?? this.#poll(serves)),
    );
    catalog.onChange((topic) => {
      if (topic === 'queues') this.#readAt = -Infinity;
      if (topic === 'queues' || topic === 'drains') timers.request(IDLE, clock.now());
      else if (topic === 'jobs' || topic === 'batches') timers.request(IDLE, clock.now() + 100);
    });
    stopping.addEventListener('abort', () => timers.request(IDLE, clock.now()));
  }

  /** Call just before the catalog closes. */
  close(): void {
    const { context, clock } = this.#runtime;
    this.#setKeepAwake(false);
    this.sensors.desktop?.close();
    closeAllIdleDrains(context, 'stopped', clock.now());
  }

  #holdOf(queue: QueueRow): Hold | null {
    const pausedUntil = readPause(this.#runtime.context);
    if (pausedUntil === null) return this.#holds.get(queue.name) ?? null;
    return findHold(queue, { ...this.readings, pausedUntil }, this.#runtime.clock.now());
  }

  #workloads(serves: boolean): Workload[] {
    const { context, runner } = this.#runtime;
    return listQueues(context).map((queue) => {
      const hasRule =
        serves && !queue.paused && (queue.when === 'idle' || (queue.when === 'always' && queue.onAc));
      const readyAt = hasRule
        ? earliestInQueue(context, queue.name, ({ gate }) => !isPaused(context, gate))
        : null;
      return {
        queue,
        runs: runner.runs.filter((run) => run.claim.queue === queue.name),
        readyAt: readyAt ?? Infinity,
      };
    });
  }

  /** The desktop answers asynchronously, and `sensors.idle` takes an old answer as "present". */
  #refreshIdle(serves: boolean): Promise<void> | undefined {
    const { desktop } = this.sensors;
    if (!desktop) return undefined;
    const now = this.#runtime.clock.now();
    const isNeeded = this.#workloads(serves).some(
      ({ queue, runs, readyAt }) => queue.when === 'idle' && (readyAt <= now || runs.length > 0),
    );
    return isNeeded ? desktop.refresh() : undefined;
  }

  #poll(serves: boolean): TimerResult {
    const { context, clock, runner, stopping } = this.#runtime;
    const now = clock.now();
    const all = this.#workloads(serves);
    const canYield = ({ queue }: Workload, run: ActiveRun): boolean =>
      serves && queue.when === 'idle' && !run.forced && !stopping.aborted;
    const withWork = all.filter(
      (load) => load.readyAt <= now || load.runs.some((run) => canYield(load, run)),
    );

    // Queues with no rule are not polled, but they also wait for a pause to end.
    if (this.readings.pausedUntil !== null) runner.wake();
    this.readings = {
      idle: withWork.some(({ queue }) => queue.when === 'idle') ? this.sensors.idle() : null,
      power: withWork.some(({ queue }) => queue.onAc) ? this.sensors.power() : null,
      pausedUntil: readPause(context),
    };
    this.#holds = new Map(withWork.map(({ queue }) => [queue.name, findHold(queue, this.readings, now)]));
    this.#readAt = now;

    let afterMs = Infinity;
    for (const load of all) {
      const { queue, runs, readyAt } = load;
      const hold = this.#holds.get(queue.name) ?? null;
      const claimable = claimableUpTo(queue, hold, now) ?? -Infinity;
      for (const run of runs)
        applyYield(
          context,
          run,
          queue,
          canYield(load, run) && hold && run.claim.runAt > claimable ? hold : null,
        );
      if (withWork.includes(load)) {
        if (readyAt <= claimable) runner.wake();
        const inLull = queue.when === 'idle' && !hold;
        afterMs = Math.min(
          afterMs,
          inLull ? POLL_WHILE_WORKING_MS : POLL_WHILE_WAITING_MS,
          Math.max(hold?.endsInMs ?? Infinity, POLL_WHILE_WORKING_MS),
        );
      } else afterMs = Math.min(afterMs, readyAt - now);
      const working = runs.some((run) => canYield(load, run) && isWorking(run));
      this.#updateIdleDrain(load, working, now);
    }
    this.#setKeepAwake(all.some(({ queue, runs }) => queue.keepAwake && runs.some(isWorking)));
    this.#publishActivity();
    afterMs = Math.min(afterMs, (this.readings.pausedUntil ?? Infinity) - now);
    return successResult(
      withWork.length,
      afterMs === Infinity ? { type: 'stop' } : { type: 'recur', afterMs },
    );
  }

  #updateIdleDrain({ queue, runs, readyAt }: Workload, working: boolean, now: number): void {
    const { context, catalog } = this.#runtime;
    const open = listOpenIdleDrains(context).find((drain) => drain.queue === queue.name);
    if (working && !open) catalog.transact(() => this.recordJobStart(queue));
    if (!open || runs.some(isWorking)) return;

    const hold = this.#holds.get(queue.name);
    const hasReadyJob = readyAt <= now;
    if (hold) closeIdleDrain(context, queue.name, HOLD_EFFECTS[hold.type].drainEnd);
    else if (queue.paused) closeIdleDrain(context, queue.name, 'paused');
    else if (!hasReadyJob || now - open.activeAt > IDLE_DRAIN_GRACE_MS)
      closeIdleDrain(context, queue.name, 'drained');
  }

  #setKeepAwake(wanted: boolean): void {
    if (wanted) this.#awake ??= this.sensors.keepAwake();
    else {
      this.#awake?.release();
      this.#awake = null;
    }
  }

  #publishActivity(): void {
    const { idle, power, pausedUntil } = this.readings;
    const coarse = idle && { ...idle, idleMs: Math.floor(idle.idleMs / (10 * SECOND)) };
    const summary = JSON.stringify([
      this.holds.map((hold) => hold.words),
      coarse,
      power,
      pausedUntil,
      this.keepingAwake,
    ]);
    if (summary !== this.#lastPublished) this.#runtime.catalog.mark('activity');
    this.#lastPublished = summary;
  }
}

function isWorking(run: ActiveRun): boolean {
  return !run.paused && !run.aborted;
}
