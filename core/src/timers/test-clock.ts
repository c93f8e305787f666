import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Clock } from './clock.ts';

export interface TestClock extends Clock {
  /** Lets time pass, running each timeout at its own instant. */
  advance: (ms: number) => Promise<void>;
  /** Moves wall time while timeouts stand still, as a sleep or a corrected clock does. */
  jump: (ms: number) => void;
}

interface Timeout {
  dueAt: number;
  callback: () => void;
}

/** A clock that moves only when told to. */
export function createTestClock(start: number | string = 0): TestClock {
  let offset = typeof start === 'string' ? Date.parse(start) : start;
  let elapsed = 0;
  const timeouts = new Set<Timeout>();

  function earliest(until: number): Timeout | undefined {
    let found: Timeout | undefined;
    for (const timeout of timeouts) {
      if (timeout.dueAt <= until && (!found || timeout.dueAt < found.dueAt)) found = timeout;
    }
    return found;
  }

  return {
    now: () => offset + elapsed,
    after(delayMs, callback) {
      const timeout = { dueAt: elapsed + Math.max(0, delayMs), callback };
      timeouts.add(timeout);
      return () => void timeouts.delete(timeout);
    },
    async advance(ms) {
      const until = elapsed + ms;
      await nextTurn();
      for (let timeout = earliest(until); timeout; timeout = earliest(until)) {
        timeouts.delete(timeout);
        elapsed = Math.max(elapsed, timeout.dueAt);
        timeout.callback();
        await nextTurn();
      }
      elapsed = Math.max(elapsed, until);
    },
    jump(ms) {
      offset += ms;
    },
  };
}
