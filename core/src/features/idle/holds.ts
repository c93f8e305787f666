import {
  A_LULL,
  formatClock,
  formatDay,
  MINUTE,
  SECOND,
  zoneMark,
  type IdleDrainEnd,
  type IdleReading,
  type Inhibitor,
  type Power,
  type WaitReason,
} from '../../contract/index.ts';
import type { Wait } from '../../queue/context.ts';
import type { QueueRow } from '../../queue/queue-row.ts';

export interface Readings {
  idle: IdleReading | null;
  power: Power | null;
  pausedUntil: number | null;
}

/** The reason that a queue may not start jobs by itself. */
export interface Hold {
  type: 'paused' | 'closed' | 'unplugged' | 'inhibited' | 'in-use' | 'unknown';
  /** Text that follows "Waiting for". */
  words: string;
  /** How long until the hold ends, if nothing changes. */
  endsInMs?: number;
}

/** For each type of hold: why jobs are said to wait, and how it ends an idle drain. */
export const HOLD_EFFECTS: Record<Hold['type'], { reason: WaitReason; drainEnd: IdleDrainEnd }> = {
  paused: { reason: 'pause', drainEnd: 'paused' },
  closed: { reason: 'hours', drainEnd: 'closed' },
  unplugged: { reason: 'power', drainEnd: 'unplugged' },
  inhibited: { reason: 'lull', drainEnd: 'returned' },
  'in-use': { reason: 'lull', drainEnd: 'returned' },
  unknown: { reason: 'lull', drainEnd: 'returned' },
};

/** A paused run leaves the countdown out, or every list of jobs would be read again at each poll. */
export function toWait({ type, words }: Hold, isForPause = false): Wait {
  return { reason: HOLD_EFFECTS[type].reason, words: isForPause && type === 'in-use' ? A_LULL : words };
}

function describeInhibitors([first, ...others]: Inhibitor[]): string {
  const who = `${first?.who ?? 'another program'}${first?.why ? ` (${first.why})` : ''}`;
  return `${who} ${others.length > 0 ? `and ${others.length} more are` : 'is'} keeping the screen on`;
}

export function formatPauseEnd(until: number, now: number): string {
  return `${formatDay(until) === formatDay(now) ? '' : `${formatDay(until)} `}${formatClock(until)}${zoneMark()}`;
}

/** `closed` is the hold of the queue's hours, if they are closed. */
export function findHold(
  queue: QueueRow,
  { idle, power, pausedUntil }: Readings,
  closed: Hold | null,
  now: number,
): Hold | null {
  if (pausedUntil !== null)
    return { type: 'paused', words: `the pause to end at ${formatPauseEnd(pausedUntil, now)}` };
  if (closed) return closed;
  if (queue.onAc && power === 'battery') return { type: 'unplugged', words: 'mains power' };
  if (queue.when !== 'idle' || idle?.locked) return null;
  if (!idle || idle.source === 'unknown')
    return { type: 'unknown', words: 'a lull, but Lull cannot tell whether this machine is idle' };

  if (!queue.ignoreInhibitors && idle.inhibitors?.length)
    return { type: 'inhibited', words: `a lull: ${describeInhibitors(idle.inhibitors)}` };

  const endsInMs = queue.idleAfterMs - (queue.ignoreInhibitors ? idle.idleMs : (idle.awayMs ?? idle.idleMs));
  if (endsInMs <= 0) return null;
  const left =
    endsInMs > MINUTE ? `${Math.ceil(endsInMs / MINUTE)} min` : `${Math.ceil(endsInMs / SECOND)} s`;
  return { type: 'in-use', words: `a lull: ${left} to go`, endsInMs };
}

/**
 * Jobs that were ready by the returned time may run, and null means none. The maximum wait overrides a machine that is
 * in use, but not a pause, the hours or a power rule.
 */
export function claimableUpTo(queue: QueueRow, hold: Hold | null, now: number): number | null {
  if (!hold) return now;
  return queue.maxWaitMs !== null && HOLD_EFFECTS[hold.type].reason === 'lull' ? now - queue.maxWaitMs : null;
}
