import { LIMITS, LullError, requireInteger, type Timer } from '../contract/index.ts';
import type { Clock } from './clock.ts';
import { KeyedTimer } from './keyed-timer.ts';
import {
  deadlineAfter,
  successResult,
  type TimerNext,
  type TimerResult,
  type TimerTask,
} from './timer-result.ts';
import { hasRetry } from './with-retry.ts';

export interface EnsureOptions {
  initialDelayMs?: number;
  /** Runs in place of the task the first time. */
  first?: TimerTask;
}

/** `result` is given when a run of the timer has just ended. */
type OnChange = (label: string, result?: TimerResult) => void;

/** In-process timers that can be listed, asked to run sooner and cancelled by label. They are not stored. */
export class Timers {
  readonly #clock: Clock;
  readonly #onChange: OnChange;
  readonly #timers = new Map<string, KeyedTimer>();
  #unnamed = 0;
  #closed = false;

  constructor(clock: Clock, onChange: OnChange = () => {}) {
    this.#clock = clock;
    this.#onChange = onChange;
  }

  /** Runs once, and is then removed. Returns a label for `cancel`. */
  once(delayMs: number, task: () => unknown): string {
    return this.#addUnnamed('once', delayMs, task, { type: 'stop' });
  }

  /** Runs one interval after each run finishes. Returns a label for `cancel`. */
  interval(everyMs: number, task: () => unknown): string {
    requireInteger('The interval', everyMs, 1);
    return this.#addUnnamed('interval', everyMs, task, { type: 'recur', afterMs: everyMs });
  }

  /** Installs a timer unless one has that label, and returns whether it did. */
  ensure(label: string, task: TimerTask, { initialDelayMs = 0, first }: EnsureOptions = {}): boolean {
    if (label.length === 0 || label.length > LIMITS.nameLength) {
      const hint = `Use 1 to ${LIMITS.nameLength} characters.`;
      throw new LullError('invalid', `The timer label "${label}" has ${label.length} characters.`, hint);
    }
    const at = deadlineAfter(this.#clock.now(), initialDelayMs);
    if (this.#timers.has(label) || this.#closed) return false;

    let next = first ?? task;
    const run: TimerTask = () => {
      const current = next;
      next = task;
      return current();
    };
    const onChange = (result?: TimerResult): void => this.#onChange(label, result);
    const timer = new KeyedTimer(label, this.#clock, run, onChange, hasRetry(task));
    this.#timers.set(label, timer);
    timer.request({ at, mode: 'once' });
    return true;
  }

  /** Asks for a run at `at` or before: of competing requests the earliest wins. It restarts a stopped timer. */
  request(label: string, at: number): void {
    requireInteger('The deadline', at);
    if (!this.#closed) this.#find(label).request({ at, mode: 'deadline' });
  }

  /** Moves the next run to `at`, if that is later. */
  postpone(label: string, at: number): void {
    this.#find(label).postpone(requireInteger('The deadline', at));
  }

  /** Returns whether there was anything to cancel. A run that has begun is left to finish. */
  cancel(label: string): boolean {
    return this.#timers.get(label)?.cancel() ?? false;
  }

  /** Recomputes the wait of each armed timer. Timeouts do not advance during a sleep, so they are late after one. */
  rearm(): void {
    for (const timer of this.#timers.values()) timer.rearm();
  }

  has(label: string): boolean {
    return this.#timers.has(label);
  }

  list(): Timer[] {
    return [...this.#timers.values()].map((timer) => timer.snapshot());
  }

  /** Cancels every timer, and waits for the runs that have begun. */
  async close(): Promise<void> {
    this.#closed = true;
    const timers = [...this.#timers.values()];
    for (const timer of timers) timer.cancel();
    await Promise.all(timers.map((timer) => timer.runEnded));
  }

  #find(label: string): KeyedTimer {
    const timer = this.#timers.get(label);
    if (timer) return timer;
    throw new LullError('not-found', `There is no timer labelled "${label}".`, 'Install it with ensure().');
  }

  #addUnnamed(mode: 'once' | 'interval', delayMs: number, task: () => unknown, next: TimerNext): string {
    const at = deadlineAfter(this.#clock.now(), delayMs);
    let label: string;
    do label = `${mode} ${++this.#unnamed}`;
    while (this.#timers.has(label));

    const run: TimerTask = async () => {
      await task();
      return successResult(1, next);
    };
    const timer: KeyedTimer = new KeyedTimer(label, this.#clock, run, (result) => {
      // A timer that threw stays listed, or its error could not be seen.
      if (timer.stopped && timer.snapshot().condition !== 'failed') this.#timers.delete(label);
      this.#onChange(label, result);
    });
    if (!this.#closed) {
      this.#timers.set(label, timer);
      timer.request({ at, mode });
    }
    return label;
  }
}
