import { messageOf } from '../../contract/index.ts';
import type { FlushFailure } from '../../platform/base/platform.ts';
import { delay, type Clock } from '../../timers/clock.ts';

/** A flush starts a process, so under a stream of short jobs one after another would cost as much as the jobs. */
const MIN_INTERVAL_MS = 25;

type Flush = () => Promise<FlushFailure | null>;

/** The flushes of one file system, one at a time. Everyone who asks before a flush starts shares it. */
export class SharedFlush {
  readonly #clock: Clock;
  #free: Promise<unknown> = Promise.resolve();
  #next: Promise<FlushFailure | null> | null = null;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  /** Never joins a flush that is under way, which may have passed the caller's writes already. */
  request(flush: Flush): Promise<FlushFailure | null> {
    return (this.#next ??= this.#free.then(() => {
      this.#next = null;
      const result = flush().catch((error: unknown) => ({
        type: 'not-run' as const,
        cause: messageOf(error),
      }));
      this.#free = Promise.all([result, delay(this.#clock, MIN_INTERVAL_MS)]);
      return result;
    }));
  }
}
