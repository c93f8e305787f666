import { setImmediate as nextTurn } from 'node:timers/promises';
import { LullError } from '../contract/index.ts';
import type { Clock } from './clock.ts';

export interface TestClock extends Clock {
  monotonic: () => number;
  /** Lets time pass, running each timeout at its own instant. */
  advance: (ms: number) => Promise<void>;
  /** Moves wall time only, as a sleep or a corrected clock does. Timeouts and monotonic time do not move. */
  jump: (ms: number) => void;
}

interface Timeout {
  dueAt: number;
  callback: () => void;
}

/** Anything else would make the time NaN, and the failure would show far from its cause. */
function milliseconds(ms: number): number {
  if (Number.isFinite(ms)) return ms;
  throw new LullError('invalid', `The clock cannot move by "${ms}".`, 'Give a number of milliseconds.');
}

/** A clock that moves only on `advance` and `jump`. */
export function createTestClock(start: number | string | Date = 0): TestClock {
  let offset = new Date(start).getTime();
  if (Number.isNaN(offset)) {
    const hint = 'Give an ISO time, a Date or epoch milliseconds.';
    throw new LullError('invalid', `The clock cannot start at "${String(start)}".`, hint);
  }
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
    monotonic: () => elapsed,
    sinceBoot: () => ({ awakeMs: elapsed, upMs: elapsed }),
    after(delayMs, callback) {
      const timeout = { dueAt: elapsed + Math.max(0, delayMs), callback };
      timeouts.add(timeout);
      return () => void timeouts.delete(timeout);
    },
    async advance(ms) {
      const until = elapsed + milliseconds(ms);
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
      offset += milliseconds(ms);
    },
  };
}
