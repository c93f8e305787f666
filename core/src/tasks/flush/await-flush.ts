import { SECOND } from '../../contract/index.ts';
import type { StoredEnding } from '../../queue/outcome.ts';
import type { Clock } from '../../timers/clock.ts';
import { endingAfterFlush } from './flush-ending.ts';
import type { PendingFlush } from './flusher.ts';

/** A flush that ends within this time of a cancel or a stop still counts. */
const GRACE_MS = 2 * SECOND;
const SLOW_MS = 2 * SECOND;

interface FlushWait {
  clock: Clock;
  /** Aborted when the run is to be ended. Nothing can end a flush, so it is only no longer waited for. */
  signal: AbortSignal;
  /** Called as the flush begins, and again with the path that holds it up if it is slow. */
  onWait: (at: string | null) => void;
}

/** Flushes what a command that succeeded has written, and returns how its run ends. */
export function awaitFlush(
  success: StoredEnding,
  flush: PendingFlush,
  { clock, signal, onWait }: FlushWait,
): Promise<StoredEnding> {
  const { promise, resolve } = Promise.withResolvers<StoredEnding>();
  const timers = [clock.after(SLOW_MS, () => onWait(flush.waitingAt()))];
  const reason = 'Its command succeeded, but Lull was stopped from waiting for its writes to reach the disk';
  const giveUp = (): void =>
    void timers.push(clock.after(GRACE_MS, () => resolve({ ...success, type: 'interrupted', reason })));
  if (signal.aborted) giveUp();
  else signal.addEventListener('abort', giveUp);

  onWait(null);
  void flush.run().then((problems) => resolve(endingAfterFlush(success, problems)));
  return promise.finally(() => {
    signal.removeEventListener('abort', giveUp);
    for (const cancel of timers) cancel();
  });
}
