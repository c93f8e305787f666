import { formatTime, MINUTE, SECOND, toIso, type IdleReading, type Power } from '../../contract/index.ts';
import type { QueueRow } from '../../queue/queue-row.ts';

export interface Readings {
  idle: IdleReading | null;
  power: Power | null;
  pausedUntil: number | null;
}

/** The reason that a queue may not start jobs by itself. */
export interface Hold {
  type: 'paused' | 'unplugged' | 'in-use' | 'unknown';
  /** Text that follows "Waiting for". */
  words: string;
  /** How long until the hold ends, if nothing changes. */
  endsInMs?: number;
}

export function formatPauseEnd(until: number, now: number): string {
  const [end, today] = [formatTime(toIso(until)), formatTime(toIso(now))];
  return end.slice(end.slice(0, 10) === today.slice(0, 10) ? 11 : 0, -3);
}

export function findHold(queue: QueueRow, { idle, power, pausedUntil }: Readings, now: number): Hold | null {
  if (pausedUntil !== null)
    return { type: 'paused', words: `the pause to end at ${formatPauseEnd(pausedUntil, now)}` };
  if (queue.onAc && power === 'battery') return { type: 'unplugged', words: 'mains power' };
  if (queue.when !== 'idle' || idle?.locked) return null;
  if (!idle || idle.source === 'unknown')
    return { type: 'unknown', words: 'a lull, but Lull cannot tell whether this machine is idle' };

  const endsInMs = queue.idleAfterMs - idle.idleMs;
  if (endsInMs <= 0) return null;
  const left =
    endsInMs > MINUTE ? `${Math.ceil(endsInMs / MINUTE)} min` : `${Math.ceil(endsInMs / SECOND)} s`;
  return { type: 'in-use', words: `a lull: ${left} to go`, endsInMs };
}

/**
 * Jobs that were ready by the returned time may run, and null means none. The maximum wait overrides a machine that is
 * in use, but not a pause or a power rule.
 */
export function claimableUpTo(queue: QueueRow, hold: Hold | null, now: number): number | null {
  if (!hold) return now;
  return queue.maxWaitMs !== null && (hold.type === 'in-use' || hold.type === 'unknown')
    ? now - queue.maxWaitMs
    : null;
}
