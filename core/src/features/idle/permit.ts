import { formatTime, MINUTE, SECOND, toIso, type IdleReading, type Power } from '../../contract/index.ts';
import type { QueueRow } from '../../queue/queue-row.ts';

export interface Readings {
  idle: IdleReading | null;
  power: Power | null;
  pausedUntil: number | null;
}

/** What keeps a queue from running by itself. */
export interface Hold {
  type: 'paused' | 'unplugged' | 'in-use' | 'unknown';
  /** In words that follow "Waiting for". */
  words: string;
  /** When it would end if nothing changed. */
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

/** Jobs that were ready by this time may run. The maximum wait overrides a busy machine, but no pause and no power rule. */
export function clearedUpTo(queue: QueueRow, hold: Hold | null, now: number): number | null {
  if (!hold) return now;
  return queue.maxWaitMs !== null && (hold.type === 'in-use' || hold.type === 'unknown')
    ? now - queue.maxWaitMs
    : null;
}
