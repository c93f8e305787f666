import { uptime } from 'node:os';
import type { Clock } from '../timers/clock.ts';

export const systemClock: Clock = {
  now: () => Date.now(),
  monotonic: () => performance.now(),
  sinceBoot: () => ({ awakeMs: Number(process.hrtime.bigint()) / 1e6, upMs: uptime() * 1000 }),
  after(delayMs, callback) {
    // setTimeout waits at least a millisecond.
    if (delayMs <= 0) {
      const immediate = setImmediate(callback);
      return () => clearImmediate(immediate);
    }
    const timeout = setTimeout(callback, delayMs);
    return () => clearTimeout(timeout);
  },
};
