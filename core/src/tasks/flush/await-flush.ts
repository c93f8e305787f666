import { SECOND } from '../../contract/index.ts';
import type { StoredEnding } from '../../queue/outcome.ts';
import type { Clock } from '../../timers/clock.ts';
import { endingAfterFlush } from './flush-ending.ts';
import type { PendingFlush } from './flusher.ts';

/** A flush that ends within this time of a cancel or a stop still counts. */
const GRACE_MS = 2 * SECOND;
const SLOW_MS = 2 * SECOND;

export interface DiskWait {
  clock: Clock;
  /** Aborted when the run is to be ended. Nothing can end a flush, so it is only no longer waited for. */
  signal: AbortSignal;
  /** Called as the flush begins, and again with the path that holds it up if it is slow. */
  onWait: (at: string | null) => void;
}

interface DiskWork {
  /** Never rejects. `givenUp` is aborted once nobody waits for it. */
  run: (givenUp: AbortSignal) => Promise<StoredEnding>;
  waitingAt: () => string | null;
}

/** Waits for work on a disk that a success depends on, and returns how its run ends. */
export function awaitDisk(
  success: StoredEnding,
  work: DiskWork,
  { clock, signal, onWait }: DiskWait,
): Promise<StoredEnding> {
  const { promise, resolve } = Promise.withResolvers<StoredEnding>();
  const givenUp = new AbortController();
  const timers = [clock.after(SLOW_MS, () => onWait(work.waitingAt()))];
  const reason = 'Its command succeeded, but Lull was stopped from waiting for its writes to reach the disk';
  const stop = (): void => {
    givenUp.abort();
    resolve({ ...success, type: 'interrupted', reason });
  };
  const giveUp = (): void => void timers.push(clock.after(GRACE_MS, stop));
  if (signal.aborted) giveUp();
  else signal.addEventListener('abort', giveUp);

  onWait(null);
  void work.run(givenUp.signal).then(resolve);
  return promise.finally(() => {
    signal.removeEventListener('abort', giveUp);
    for (const cancel of timers) cancel();
  });
}

/** Flushes what a command that succeeded has written, and returns how its run ends. */
export function awaitFlush(
  success: StoredEnding,
  flush: PendingFlush,
  wait: DiskWait,
): Promise<StoredEnding> {
  const run = async (): Promise<StoredEnding> => endingAfterFlush(success, await flush.run());
  return awaitDisk(success, { run, waitingAt: flush.waitingAt }, wait);
}
