import { MINUTE, SECOND, type RecoveryCause } from '../contract/index.ts';
import type { System } from '../engine/system.ts';
import { persistent } from '../timers/persistent.ts';
import { worked } from '../timers/timer-result.ts';

const RECOVERY = 'recovery';
const BEAT_MS = 15 * SECOND;
const SAME_WAKE_MS = 10 * SECOND;

/** Recovers on each wake, and again after a recovery that was cut short. */
export class Wakefulness {
  readonly #system: System;
  #cause: RecoveryCause = 'start';
  #lastBeatAt: number;
  #lastWakeAt = -Infinity;

  constructor(system: System) {
    this.#system = system;
    this.#lastBeatAt = system.clock.now();
  }

  /** The system's resume event does not always come, so a heartbeat that is a minute late counts as one. */
  start(): void {
    const { clock, timers } = this.#system;
    timers.ensure('heartbeat', () => {
      const slept = clock.now() - this.#lastBeatAt > BEAT_MS + MINUTE;
      if (slept) this.wake();
      this.#lastBeatAt = clock.now();
      return worked(Number(slept), { type: 'recur', afterMs: BEAT_MS });
    });
  }

  wake(): void {
    const now = this.#system.clock.now();
    this.#lastBeatAt = now;
    // Resume events come in pairs.
    if (Math.abs(now - this.#lastWakeAt) < SAME_WAKE_MS) return;
    this.#lastWakeAt = now;
    this.recoverUntilDone('wake', 0);
    this.#system.runner.wake();
  }

  recoverUntilDone(cause: RecoveryCause, delayMs: number): void {
    const { clock, timers, recoverer } = this.#system;
    this.#cause = cause;
    const task = persistent(async () => {
      const { adopted, reclaimed, reaped, error } = await recoverer.recover(this.#cause);
      if (error) throw new Error(error);
      return worked(adopted + reclaimed + reaped, { type: 'stop' });
    });
    if (!timers.ensure(RECOVERY, task, { initialDelayMs: delayMs }))
      timers.request(RECOVERY, clock.now() + delayMs);
  }
}
