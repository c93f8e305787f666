/** Time since the computer started. Every process reads the same, and setting the wall time changes neither. */
export interface SinceBoot {
  /** Exact, but time asleep may not count. */
  awakeMs: number;
  /** With time asleep, but only to about a second. */
  upMs: number;
}

export interface Clock {
  /** Wall time in epoch milliseconds. It can jump either way. */
  now: () => number;
  /**
   * Milliseconds from an arbitrary start. Setting the wall time does not change it, and it may stop while the computer
   * sleeps. If it is left out, spans are measured in wall time.
   */
  monotonic?: () => number;
  /** If it is left out, a queue's rate goes by wall time. */
  sinceBoot?: () => SinceBoot;
  /** Calls back after a delay, never synchronously, and returns a function that cancels. Time asleep may not count. */
  after: (delayMs: number, callback: () => void) => () => void;
}

/** Returns a function that gives the milliseconds since this call. Time asleep may not count. */
export function startStopwatch(clock: Clock): () => number {
  const read = (): number => clock.monotonic?.() ?? clock.now();
  const startedAt = read();
  // Without monotonic time, a clock that is set back would otherwise keep a span from ever ending.
  return () => Math.abs(read() - startedAt);
}

const STEP_MS = 1000;

/** A timeout that does not count time asleep or paused: it adds up short steps, each at its planned length. */
export function afterAwake(
  clock: Clock,
  delayMs: number,
  callback: () => void,
  isPaused = (): boolean => false,
): () => void {
  let cancel: () => void;
  const wait = (leftMs: number): void => {
    const stepMs = Math.min(leftMs, STEP_MS);
    cancel = clock.after(stepMs, () => {
      if (isPaused()) wait(leftMs);
      else if (leftMs > stepMs) wait(leftMs - stepMs);
      else callback();
    });
  };
  wait(delayMs);
  return () => cancel();
}

export function delay(clock: Clock, delayMs: number): Promise<void> {
  return new Promise((resolve) => clock.after(delayMs, resolve));
}

/** The result of `work`, or null if it takes longer than `timeoutMs`. The work is not stopped. */
export function withTimeout<Value>(
  clock: Clock,
  timeoutMs: number,
  work: Promise<Value>,
): Promise<Value | null> {
  const { promise: timeout, resolve } = Promise.withResolvers<null>();
  return Promise.race([work, timeout]).finally(clock.after(timeoutMs, () => resolve(null)));
}
