import { SECOND, type RecoveryCause } from '../../contract/index.ts';
import type { SleepWatch } from '../../platform/base/hardware.ts';
import { platform } from '../../platform/current.ts';
import { engineClosing } from '../../queue/events.ts';
import { successResult } from '../../timers/timer-result.ts';
import { withRetry } from '../../timers/with-retry.ts';
import { type FeatureRuntime, TICK_MS } from '../feature.ts';
import { machineSuspending, machineWoke, sleepDetected } from './events.ts';
import { Presence } from './presence.ts';

export const HEARTBEAT = 'heartbeat';
const RECOVERY = 'recovery';
const SAME_WAKE_MS = 10 * SECOND;

/** Runs the heartbeat, starts a recovery on each wake, and retries a recovery that failed. */
export class SleepMonitor {
  readonly #runtime: FeatureRuntime;
  #cause: RecoveryCause = 'start';
  #lastWakeAt = -Infinity;
  #lastSuspendAt = -Infinity;
  #waking = false;
  #system: SleepWatch | undefined;

  constructor(runtime: FeatureRuntime) {
    this.#runtime = runtime;
  }

  /** True from when a wake is detected until its recovery ends. */
  get waking(): boolean {
    return this.#waking;
  }

  /** The system's resume event does not always come, so a gap in the heartbeat counts as one. */
  start(): void {
    const { catalog, timers, stopping } = this.#runtime;
    catalog.on(sleepDetected, () => stopping.aborted || this.#handleWake());
    const task = withRetry(() => {
      this.#runtime.get(Presence).beat();
      return successResult(1, { type: 'recur', afterMs: TICK_MS });
    });
    timers.ensure(HEARTBEAT, task);
  }

  /** Listens to the system's announcements of sleep until the engine closes. */
  watchSystem(env: NodeJS.ProcessEnv): void {
    this.#system = platform.watchSleep?.(env, (event) => this.handlePowerEvent(event));
    this.#runtime.catalog.on(engineClosing, () => this.#system?.close());
  }

  /** Absent unless `watchSystem` was called, on a system that announces sleep. */
  get systemWatch(): SleepWatch | undefined {
    return this.#system;
  }

  /** Handles the system's event that the machine is about to sleep, or has woken. */
  handlePowerEvent(event: 'suspend' | 'resume'): void {
    if (this.#runtime.stopping.aborted) return;
    if (event === 'resume') this.#handleWake();
    else this.#handleSuspend();
    try {
      this.#runtime.get(Presence)[event]();
    } catch {
      // The next heartbeat fails in the same way, and reports the error.
    }
  }

  recoverUntilDone(cause: RecoveryCause, delayMs: number): void {
    const { clock, timers, recoverer } = this.#runtime;
    this.#cause = cause;
    const task = withRetry(async () => {
      const { adopted, reclaimed, reaped, error } = await recoverer
        .recover(this.#cause)
        .finally(() => (this.#waking = false));
      if (error) throw new Error(error);
      return successResult(adopted + reclaimed + reaped, { type: 'stop' });
    });
    if (!timers.ensure(RECOVERY, task, { initialDelayMs: delayMs }))
      timers.request(RECOVERY, clock.now() + delayMs);
  }

  #handleSuspend(): void {
    const { catalog, clock } = this.#runtime;
    // In the app, Electron passes on the same announcement.
    if (Math.abs(clock.now() - this.#lastSuspendAt) < SAME_WAKE_MS) return;
    // The wake from this sleep is a new one, however soon after the last.
    [this.#lastSuspendAt, this.#lastWakeAt] = [clock.now(), -Infinity];
    catalog.emit(machineSuspending, undefined);
  }

  #handleWake(): void {
    const { catalog, clock, timers, runner } = this.#runtime;
    // Resume events come in pairs.
    if (Math.abs(clock.now() - this.#lastWakeAt) < SAME_WAKE_MS) return;
    [this.#lastSuspendAt, this.#lastWakeAt] = [-Infinity, clock.now()];
    this.#waking = true;
    this.recoverUntilDone('wake', 0);
    catalog.emit(machineWoke, undefined);
    timers.rearm();

    runner.wake();
  }
}
