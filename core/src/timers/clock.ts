export interface Clock {
  /** Wall time in epoch milliseconds. It can jump either way. */
  now: () => number;
  /** Calls back later, never before it returns, and answers with the way to cancel. It may stand still in a sleep. */
  after: (delayMs: number, callback: () => void) => () => void;
}

const STEP_MS = 1000;

/** A timeout that does not count time asleep or paused: it adds up short steps, and a step that overran counts once. */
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

export function pause(clock: Clock, delayMs: number): Promise<void> {
  return new Promise((resolve) => clock.after(delayMs, resolve));
}
