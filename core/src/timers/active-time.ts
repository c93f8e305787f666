import { startStopwatch, type Clock } from './clock.ts';

const STEP_MS = 1000;
/** A step that takes longer than this was interrupted by a sleep, or this process was stopped. */
const LONGEST_STEP_MS = 10_000;

/** A stopwatch that counts neither pauses nor sleep. Monotonic time alone would count sleep on macOS and Windows. */
export class ActiveTime {
  readonly #clock: Clock;
  #countedMs = 0;
  #stepMs: () => number;
  #isPaused = false;
  #cancel: (() => void) | null = null;

  constructor(clock: Clock) {
    this.#clock = clock;
    this.#stepMs = startStopwatch(clock);
    this.#wait();
  }

  get isCounting(): boolean {
    return !this.#isPaused && this.#cancel !== null;
  }

  read(): number {
    const elapsedMs = this.#stepMs();
    this.#stepMs = startStopwatch(this.#clock);
    if (this.isCounting) this.#countedMs += elapsedMs > LONGEST_STEP_MS ? STEP_MS : elapsedMs;
    return Math.round(this.#countedMs);
  }

  setPaused(isPaused: boolean): void {
    this.read();
    this.#isPaused = isPaused;
  }

  /** Returns the total, which no longer changes. */
  stop(): number {
    const totalMs = this.read();
    this.#cancel?.();
    this.#cancel = null;
    return totalMs;
  }

  #wait(): void {
    this.#cancel = this.#clock.after(STEP_MS, () => {
      this.read();
      this.#wait();
    });
  }
}
