import type { ProcessUsage } from '../platform/base/process-usage.ts';
import { platform } from '../platform/current.ts';
import type { Clock } from '../timers/clock.ts';

const TICK_MS = 250;

export interface Tick {
  /** Whether this tick is one of those that come every `ms`. Runs that ask for the same span get the same ticks. */
  isEvery: (ms: number) => boolean;
  /** Every process, listed once for all who ask in this tick. Empty if the system cannot tell. */
  listUsage: () => Promise<ProcessUsage[]>;
}

/** The one timer on which a keeper looks at its runs, so that a thousand of them share one list of processes. */
export class Ticker {
  readonly #clock: Clock;
  readonly #listeners = new Set<(tick: Tick) => void>();
  #count = 0;
  #cancel: (() => void) | null = null;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  /** Returns a function that unsubscribes. */
  subscribe(listener: (tick: Tick) => void): () => void {
    this.#listeners.add(listener);
    if (!this.#cancel) this.#wait();
    return () => {
      this.#listeners.delete(listener);
      if (this.#listeners.size > 0) return;
      this.#cancel?.();
      this.#cancel = null;
    };
  }

  #wait(): void {
    this.#cancel = this.#clock.after(TICK_MS, () => {
      this.#wait();
      const count = ++this.#count;
      let table: Promise<ProcessUsage[]> | undefined;
      const tick: Tick = {
        isEvery: (ms) => count % Math.round(ms / TICK_MS) === 0,
        listUsage: () => (table ??= (platform.listUsage?.() ?? Promise.resolve([])).catch(() => [])),
      };
      for (const listener of this.#listeners) listener(tick);
    });
  }
}
