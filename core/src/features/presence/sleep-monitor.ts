import { SECOND, type RecoveryCause } from '../../contract/index.ts';
import { successResult } from '../../timers/timer-result.ts';
import { withRetry } from '../../timers/with-retry.ts';
import { FeatureRuntime, TICK_MS } from '../feature.ts';
import { machineSuspending, machineWoke, sleepDetected } from './events.ts';
import { Presence } from './presence.ts';

const RECOVERY = 'recovery';
const SAME_WAKE_MS = 10 * SECOND;

/** Keeps the heartbeat, recovers and ticks on each wake, and recovers again after a recovery that was cut short. */
export class SleepMonitor {
  readonly #runtime: FeatureRuntime;
  #cause: RecoveryCause = 'start';
  #lastWakeAt = -Infinity;
  #waking = false;

  constructor(runtime: FeatureRuntime) {
    this.#runtime = runtime;
  }

  /** A wake has been noticed, and its recovery has not ended. */
  get waking(): boolean {
    return this.#waking;
  }

  /** The system's resume event does not always come, so a gap in the heartbeat counts as one. */
  start(): void {
    const { catalog, timers, stopping } = this.#runtime;
    catalog.on(sleepDetected, () => stopping.aborted || this.#wake());
    const task = withRetry(() => {
      this.#runtime.get(Presence).beat();
      return successResult(1, { type: 'recur', afterMs: TICK_MS });
    });
    timers.ensure('heartbeat', task);
  }

  /** Takes the system's word that the machine is going to sleep, or has woken. */
  hint(event: 'suspend' | 'resume'): void {
    if (this.#runtime.stopping.aborted) return;
    if (event === 'resume') this.#wake();
    else this.#runtime.catalog.emit(machineSuspending, undefined);
    try {
      this.#runtime.get(Presence)[event]();
    } catch {
      // The next heartbeat meets the same fault, and reports it.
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

  #wake(): void {
    const { catalog, clock, timers, runner } = this.#runtime;
    // Resume events come in pairs.
    if (Math.abs(clock.now() - this.#lastWakeAt) < SAME_WAKE_MS) return;
    this.#lastWakeAt = clock.now();
    this.#waking = true;
    this.recoverUntilDone('wake', 0);
    catalog.emit(machineWoke, undefined);
    timers.rearm();

    runner.wake();
  }
}
