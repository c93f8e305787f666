import { A_LULL, SECOND, type Sensors } from '../../contract/index.ts';
import type { Wait } from '../../queue/context.ts';
import { timerRan } from '../../queue/events.ts';
import { NO_HOURS, type QueueRow } from '../../queue/queue-row.ts';
import type { ActiveRun } from '../../queue/run/active-run.ts';
import type { Runtime } from '../../queue/runtime/runtime.ts';
import { earliestInQueue } from '../../queue/store/backlog.ts';
import { isPaused } from '../../queue/store/gates.ts';
import { listQueues } from '../../queue/store/queues.ts';
import { whyRateHolds } from '../../queue/store/rates.ts';
import { successResult, type TimerResult } from '../../timers/timer-result.ts';
import { withRetry } from '../../timers/with-retry.ts';
import { BuiltInTasks } from '../commands/built-in-tasks.ts';
import type { OwnerRuntime } from '../feature.ts';
import { machineSuspending, machineWoke } from '../presence/events.ts';
import { HEARTBEAT } from '../presence/sleep-monitor.ts';
import { closeAllIdleDrains, closeIdleDrain, listOpenIdleDrains, openIdleDrain } from './idle-drains.ts';
import { readPause } from './pause.ts';
import { claimableUpTo, findHold, HOLD_EFFECTS, toWait, type Hold, type Readings } from './holds.ts';
import { QueueHours } from './queue-hours.ts';
import { completeSensors, type EngineSensors } from '../sensors/sensors.ts';
import { applyYield } from './yielding.ts';

const IDLE = 'idle';
const POLL_WHILE_WORKING_MS = 200;
const POLL_WHILE_WAITING_MS = 2 * SECOND;
// Sensor readings expire, so that one from before a sleep cannot start a job.
const READING_EXPIRES_MS = 3 * SECOND;
// An idle drain stays open this long between two jobs, which is enough to probe a need.
const IDLE_DRAIN_GRACE_MS = 10 * SECOND;

interface Workload {
  queue: QueueRow;
  runs: ActiveRun[];
  /** When its first job is ready. Infinity if it has no job, or no rule. */
  readyAt: number;
  /** The runs that its rules may pause or interrupt. */
  yielding: ActiveRun[];
  hasWork: boolean;
  /** Set outside its hours. */
  closed: Hold | null;
}

const hasSensorRule = ({ when, onAc }: QueueRow): boolean => when === 'idle' || onAc === 1;
const readsSensors = ({ queue, hasWork, closed }: Workload): boolean =>
  hasWork && !closed && hasSensorRule(queue);
const readsIdle = (load: Workload): boolean => readsSensors(load) && load.queue.when === 'idle';

/**
 * Decides when queues with hours, an idle rule or a power rule may run, and pauses or interrupts their jobs when they
 * may not. It reads the sensors only while those queues have work, and are within their hours.
 */
export class IdleMonitor {
  readings: Readings = { idle: null, power: null, pausedUntil: null };
  readonly #runtime: Runtime;
  readonly sensors: EngineSensors;
  readonly #hours: QueueHours;
  /** Where each queue stood in its hours at the last poll. */
  #lastHours = '';
  #holds = new Map<string, Hold | null>();
  #withReadyJob: string[] = [];
  #readAt = -Infinity;
  #awake: ReturnType<Sensors['keepAwake']> | null = null;
  #lastPublished = '';

  constructor(runtime: OwnerRuntime) {
    this.#runtime = runtime;
    this.#hours = runtime.get(QueueHours);
    this.sensors = completeSensors(runtime.owner, runtime.clock, {
      keeperPids: () => runtime.get(BuiltInTasks).keeperPids(),
      isJobRunning: () => runtime.runner.runs.some(isWorking),
    });
  }

  get keepingAwake(): boolean {
    return this.#awake?.held() ?? false;
  }

  get keepAwakeRefusal(): string | null {
    return this.#awake?.refusal?.() ?? null;
  }

  /** The holds that keep a job waiting or paused. A queue whose only job runs on to its end waits for nothing. */
  get holds(): Hold[] {
    const paused = this.#runtime.runner.runs.filter((run) => run.paused && run.pauses.has('queue'));
    const waiting = new Set([...this.#withReadyJob, ...paused.map((run) => run.claim.queue)]);
    return [...this.#holds].flatMap(([queue, hold]) => (hold && waiting.has(queue) ? [hold] : []));
  }

  explainWait(queue: QueueRow): Wait | null {
    const hold = this.#holdOf(queue);
    if (hold) return toWait(hold);
    return queue.when === 'idle' && !this.#holds.has(queue.name) ? { reason: 'lull', words: A_LULL } : null;
  }

  /** The host may claim the queue's jobs that were ready by the returned time. Null means none. */
  claimableUpTo(queue: QueueRow, now: number): number | null {
    if (queue.when === 'manual' || queue.paused) return null;
    const hasFreshReading = this.#holds.has(queue.name) && Math.abs(now - this.#readAt) <= READING_EXPIRES_MS;
    return hasFreshReading || !hasSensorRule(queue) ? claimableUpTo(queue, this.#holdOf(queue), now) : null;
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
    // Nothing announces a new zone or a clock that was set, and either moves the edge that the timer waits for.
    catalog.on(timerRan, ({ label }) => {
      if (label === HEARTBEAT && this.#lastHours !== '' && this.#describeHours() !== this.#lastHours)
        timers.request(IDLE, clock.now());
    });
    const noteSleep = (event: 'suspend' | 'resume'): void => {
      this.sensors.desktop?.noteSleep(event);
      this.#readAt = -Infinity;
      timers.request(IDLE, clock.now());
    };
    catalog.on(machineSuspending, () => noteSleep('suspend'));
    catalog.on(machineWoke, () => noteSleep('resume'));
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
    const now = this.#runtime.clock.now();
    const [pausedUntil, closed] = [readPause(this.#runtime.context), this.#hours.holdOf(queue, now)];
    if (pausedUntil === null) return closed ?? this.#holds.get(queue.name) ?? null;
    return findHold(queue, { ...this.readings, pausedUntil }, closed, now);
  }

  /** Empty if no queue has hours. */
  #describeHours(now = this.#runtime.clock.now()): string {
    return listQueues(this.#runtime.context)
      .filter(({ hours }) => hours !== NO_HOURS)
      .map((queue) => JSON.stringify([this.#hours.edgeOf(queue, now), this.#hours.holdOf(queue, now)]))
      .join();
  }

  #workloads(serves: boolean, now: number): Workload[] {
    const { context, runner, stopping } = this.#runtime;
    return listQueues(context).map((queue) => {
      const yields =
        serves && (queue.when === 'idle' || (queue.when === 'always' && queue.hours !== NO_HOURS));
      const hasRule = !queue.paused && (yields || (serves && queue.when === 'always' && queue.onAc));
      const earliest = hasRule
        ? earliestInQueue(context, queue.name, ({ gate }) => !isPaused(context, gate))
        : null;
      const readyAt = earliest ?? Infinity;
      const runs = runner.runs.filter((run) => run.claim.queue === queue.name);
      const yielding =
        yields && !stopping.aborted ? runs.filter((run) => !run.forced && !run.isForcedByUser) : [];
      const hasWork = readyAt <= now || yielding.length > 0;
      return { queue, runs, readyAt, yielding, hasWork, closed: this.#hours.holdOf(queue, now) };
    });
  }

  /** The desktop answers asynchronously, and `sensors.idle` takes an old answer as "present". */
  #refreshIdle(serves: boolean): Promise<void> | undefined {
    const { desktop } = this.sensors;
    return desktop && this.#workloads(serves, this.#runtime.clock.now()).some(readsIdle)
      ? desktop.refresh()
      : undefined;
  }

  #poll(serves: boolean): TimerResult {
    const { catalog, context, clock, runner } = this.#runtime;
    const now = clock.now();
    const all = this.#workloads(serves, now);
    const withWork = all.filter((load) => load.hasWork);

    // Queues with no rule are not polled, but they also wait for a pause to end.
    if (this.readings.pausedUntil !== null) runner.wake();
    this.readings = {
      idle: all.some(readsIdle) ? this.sensors.idle() : null,
      power: all.some((load) => readsSensors(load) && load.queue.onAc) ? this.sensors.power() : null,
      pausedUntil: readPause(context),
    };
    const before = this.#holds;
    this.#holds = new Map(
      withWork.map(({ queue, closed }) => [queue.name, findHold(queue, this.readings, closed, now)]),
    );
    // A queue whose last rule was removed is not looked at below, and a claim may just have gone by its old hold.
    if ([...before].some(([name, hold]) => hold && !this.#holds.has(name))) runner.wake();
    this.#withReadyJob = all.filter(({ readyAt }) => readyAt <= now).map(({ queue }) => queue.name);
    this.#readAt = now;

    for (const load of all) this.#applyRules(load, now);
    this.#setKeepAwake(all.some(({ queue, runs }) => queue.keepAwake && runs.some(isWorking)));
    this.#publishActivity();
    const hours = this.#describeHours(now);
    if (hours !== this.#lastHours) catalog.mark('queues');
    this.#lastHours = hours;
    const afterMs = Math.min(
      ...all.map((load) => this.#nextPollIn(load, now)),
      (this.readings.pausedUntil ?? Infinity) - now,
    );
    return successResult(
      withWork.length,
      afterMs === Infinity ? { type: 'stop' } : { type: 'recur', afterMs },
    );
  }

  #applyRules(load: Workload, now: number): void {
    const { queue, runs, readyAt, yielding, closed } = load;
    const hold = this.#holds.get(queue.name) ?? null;
    const claimable = claimableUpTo(queue, hold, now) ?? -Infinity;
    // Only its hours stop the running jobs of a queue that is not idle.
    const yieldTo = queue.when === 'idle' ? hold : closed;
    for (const run of runs)
      applyYield(
        this.#runtime,
        run,
        queue,
        yielding.includes(run) && run.claim.runAt > claimable ? yieldTo : null,
      );
    if (readyAt <= claimable) this.#runtime.runner.wake();
    this.#updateIdleDrain(
      load,
      queue.when === 'idle' && yielding.some((run) => isWorking(run) && !run.forced),
      now,
    );
  }

  #nextPollIn(load: Workload, now: number): number {
    const { queue, readyAt } = load;
    const untilEdgeMs = (this.#hours.edgeOf(queue, now).changesAt ?? Infinity) - now;
    if (!readsSensors(load)) return Math.min(untilEdgeMs, readyAt > now ? readyAt - now : Infinity);
    const hold = this.#holds.get(queue.name);
    return Math.min(
      untilEdgeMs,
      queue.when === 'idle' && !hold ? POLL_WHILE_WORKING_MS : POLL_WHILE_WAITING_MS,
      Math.max(hold?.endsInMs ?? Infinity, POLL_WHILE_WORKING_MS),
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
    else if (!hasReadyJob || (now - open.activeAt > IDLE_DRAIN_GRACE_MS && !whyRateHolds(context, queue)))
      closeIdleDrain(context, queue.name, 'drained');
  }

  #setKeepAwake(wanted: boolean): void {
    if (wanted === (this.#awake !== null)) return;
    this.#awake?.release();
    const awake = (this.#awake = wanted ? this.sensors.keepAwake() : null);
    const { clock, timers } = this.#runtime;
    void awake?.answered?.then(() => awake === this.#awake && timers.request(IDLE, clock.now()));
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
      this.keepAwakeRefusal,
    ]);
    if (summary !== this.#lastPublished) this.#runtime.catalog.mark('activity');
    this.#lastPublished = summary;
  }
}

function isWorking(run: ActiveRun): boolean {
  return !run.paused && !run.aborted;
}
