import { SECOND, type IdleDrainEnd, type Sensors, type WaitReason } from '../../contract/index.ts';
import type { Wait } from '../../queue/context.ts';
import type { QueueRow } from '../../queue/queue-row.ts';
import type { ActiveRun } from '../../queue/run/active-run.ts';
import type { Runtime } from '../../queue/runtime/runtime.ts';
import { earliestReady, pendingLanes } from '../../queue/store/backlog.ts';
import { isPaused } from '../../queue/store/gates.ts';
import { listQueues } from '../../queue/store/queues.ts';
import { successResult, type TimerResult } from '../../timers/timer-result.ts';
import { withRetry } from '../../timers/with-retry.ts';
import { BuiltInTasks } from '../commands/built-in-tasks.ts';
import type { OwnerRuntime } from '../feature.ts';
import { closeIdleDrain, listOpenIdleDrains, openIdleDrain } from './idle-drains.ts';
import { readPause } from './pause.ts';
import { clearedUpTo, findHold, type Hold, type Readings } from './permit.ts';
import { completeSensors } from './sensors.ts';
import { applyYield } from './yielding.ts';

const IDLE = 'idle';
const LOOK_WHILE_WORKING_MS = 200;
const LOOK_WHILE_WAITING_MS = 2 * SECOND;
// A reading from before a sleep must start nothing.
const READING_LASTS_MS = 3 * SECOND;
// Long enough for a need to be probed between two jobs.
const IDLE_DRAIN_LINGERS_MS = 10 * SECOND;

const ENDS: Record<Hold['type'], IdleDrainEnd> = {
  paused: 'paused',
  unplugged: 'unplugged',
  'in-use': 'returned',
  unknown: 'returned',
};

const WAIT_REASONS: Record<Hold['type'], WaitReason> = {
  paused: 'pause',
  unplugged: 'power',
  'in-use': 'lull',
  unknown: 'lull',
};

interface Workload {
  queue: QueueRow;
  runs: ActiveRun[];
  readyAt: number | null;
}

/** Decides when queues with an idle or power rule may run, and has their jobs yield. It probes only while they have work. */
export class IdleMonitor {
  readings: Readings = { idle: null, power: null, pausedUntil: null };
  readonly #runtime: Runtime;
  readonly sensors: Sensors;
  #holds = new Map<string, Hold | null>();
  #readAt = -Infinity;
  #awake: ReturnType<Sensors['keepAwake']> | null = null;
  #shown = '';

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

  explain(queue: QueueRow): Wait | null {
    const hold = this.#holdOf(queue);
    if (hold) return { reason: WAIT_REASONS[hold.type], words: hold.words };
    return queue.when === 'idle' && !this.#holds.has(queue.name) ? { reason: 'lull', words: 'a lull' } : null;
  }

  /** Jobs of the queue that were ready by this time may be claimed by the host's standing order. */
  clearedUpTo(queue: QueueRow, now: number): number | null {
    if (queue.when === 'manual' || queue.paused) return null;
    const judged = this.#holds.has(queue.name) && Math.abs(now - this.#readAt) <= READING_LASTS_MS;
    return judged || (queue.when === 'always' && !queue.onAc)
      ? clearedUpTo(queue, this.#holdOf(queue), now)
      : null;
  }

  /** Call in the transaction that claims a job for the standing order. */
  noteStart(queue: QueueRow): void {
    if (queue.when === 'idle')
      openIdleDrain(this.#runtime.context, queue.name, this.#holds.get(queue.name) ? 'max-wait' : 'lull');
  }

  closeCrashedDrains(): void {
    for (const { queue } of listOpenIdleDrains(this.#runtime.context))
      closeIdleDrain(this.#runtime.context, queue, 'crashed');
  }

  start(serves: boolean): void {
    const { catalog, clock, timers, stopping } = this.#runtime;
    timers.ensure(
      IDLE,
      withRetry(() => this.#look(serves)),
    );
    catalog.onChange((topic) => {
      if (topic === 'queues') this.#readAt = -Infinity;
      if (topic === 'queues' || topic === 'drains') timers.request(IDLE, clock.now());
      else if (topic === 'jobs' || topic === 'batches') timers.request(IDLE, clock.now() + 100);
    });
    stopping.addEventListener('abort', () => timers.request(IDLE, clock.now()));
  }

  /** Call just before the catalog closes. */
  finish(): void {
    const { context, clock } = this.#runtime;
    this.#holdAwake(false);
    for (const { queue } of listOpenIdleDrains(context))
      closeIdleDrain(context, queue, 'stopped', clock.now());
  }

  #holdOf(queue: QueueRow): Hold | null {
    const pausedUntil = readPause(this.#runtime.context);
    if (pausedUntil === null) return this.#holds.get(queue.name) ?? null;
    return findHold(queue, { ...this.readings, pausedUntil }, this.#runtime.clock.now());
  }

  #workloads(serves: boolean): Workload[] {
    const { context, runner } = this.#runtime;
    return listQueues(context).map((queue) => {
      const ruled =
        serves && !queue.paused && (queue.when === 'idle' || (queue.when === 'always' && queue.onAc));
      const lanes = ruled
        ? pendingLanes(context, queue.name).filter(({ gate }) => !isPaused(context, gate))
        : [];
      return {
        queue,
        runs: runner.runs.filter((run) => run.claim.queue === queue.name),
        readyAt: earliestReady(context, lanes),
      };
    });
  }

  #look(serves: boolean): TimerResult {
    const { context, clock, runner, stopping } = this.#runtime;
    const now = clock.now();
    const all = this.#workloads(serves);
    const yields = ({ queue }: Workload, run: ActiveRun): boolean =>
      serves && queue.when === 'idle' && !run.forced && !stopping.aborted;
    const judged = all.filter(
      (load) => (load.readyAt ?? Infinity) <= now || load.runs.some((run) => yields(load, run)),
    );

    // Queues with no rule are not looked at here, but they too wait for the end of a pause.
    if (this.readings.pausedUntil !== null) runner.wake();
    this.readings = {
      idle: judged.some(({ queue }) => queue.when === 'idle') ? this.sensors.idle() : null,
      power: judged.some(({ queue }) => queue.onAc) ? this.sensors.power() : null,
      pausedUntil: readPause(context),
    };
    this.#holds = new Map(judged.map(({ queue }) => [queue.name, findHold(queue, this.readings, now)]));
    this.#readAt = now;

    let afterMs = Infinity;
    for (const load of all) {
      const { queue, runs, readyAt } = load;
      const hold = this.#holds.get(queue.name) ?? null;
      const cleared = clearedUpTo(queue, hold, now) ?? -Infinity;
      for (const run of runs)
        applyYield(context, run, queue, yields(load, run) && hold && run.claim.runAt > cleared ? hold : null);
      if (judged.includes(load)) {
        if ((readyAt ?? Infinity) <= cleared) runner.wake();
        const working = queue.when === 'idle' && !hold;
        afterMs = Math.min(
          afterMs,
          working ? LOOK_WHILE_WORKING_MS : LOOK_WHILE_WAITING_MS,
          Math.max(hold?.endsInMs ?? Infinity, LOOK_WHILE_WORKING_MS),
        );
      } else if (readyAt !== null) afterMs = Math.min(afterMs, readyAt - now);
      this.#record(
        load,
        runs.some((run) => yields(load, run) && isWorking(run)),
        now,
      );
    }
    this.#holdAwake(all.some(({ queue, runs }) => queue.keepAwake && runs.some(isWorking)));
    this.#announce();
    afterMs = Math.min(afterMs, (this.readings.pausedUntil ?? Infinity) - now);
    return successResult(judged.length, afterMs === Infinity ? { type: 'stop' } : { type: 'recur', afterMs });
  }

  #record({ queue, runs, readyAt }: Workload, working: boolean, now: number): void {
    const { context, catalog } = this.#runtime;
    const open = listOpenIdleDrains(context).find((drain) => drain.queue === queue.name);
    if (working && !open) catalog.transact(() => this.noteStart(queue));
    if (!open || runs.some(isWorking)) return;

    const hold = this.#holds.get(queue.name);
    const more = (readyAt ?? Infinity) <= now;
    if (hold) closeIdleDrain(context, queue.name, ENDS[hold.type]);
    else if (queue.paused) closeIdleDrain(context, queue.name, 'paused');
    else if (!more || now - open.activeAt > IDLE_DRAIN_LINGERS_MS)
      closeIdleDrain(context, queue.name, 'drained');
  }

  #holdAwake(wanted: boolean): void {
    if (wanted) this.#awake ??= this.sensors.keepAwake();
    else {
      this.#awake?.release();
      this.#awake = null;
    }
  }

  #announce(): void {
    const { idle, power, pausedUntil } = this.readings;
    const coarse = idle && { ...idle, idleMs: Math.floor(idle.idleMs / (10 * SECOND)) };
    const shown = JSON.stringify([
      this.holds.map((hold) => hold.words),
      coarse,
      power,
      pausedUntil,
      this.keepingAwake,
    ]);
    if (shown !== this.#shown) this.#runtime.catalog.mark('activity');
    this.#shown = shown;
  }
}

function isWorking(run: ActiveRun): boolean {
  return !run.paused && !run.aborted;
}
