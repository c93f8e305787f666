import { requireInteger, type Timer, type TimerOutcome } from '../contract/index.ts';

export type TimerNext =
  | { type: 'stop' }
  | { type: 'continue' }
  | { type: 'retry'; afterMs: number }
  | { type: 'at'; at: number }
  | { type: 'recur'; afterMs: number };

export interface TimerResult {
  outcome: TimerOutcome;
  /** How many things the run did. */
  work?: number;
  error?: string;
  /** Names the error for programs. */
  errorCode?: string;
  /** What was thrown, if `error` describes a throw. */
  thrown?: unknown;
  next: TimerNext;
}

export type TimerTask = () => TimerResult | Promise<TimerResult>;

export interface Arming {
  at: number;
  mode: Timer['mode'];
}

export function deadlineAfter(now: number, delayMs: number): number {
  return requireInteger('The deadline', now + requireInteger('The delay', delayMs));
}

/** The next run that a result asks for, or null to stop. */
export function planNext({ outcome, next }: TimerResult, now: number): Arming | null {
  if (outcome === 'invariant-failure') return null;

  switch (next.type) {
    case 'stop':
      return null;
    case 'continue':
      return { at: now, mode: 'continuation' };
    case 'retry':
      return { at: deadlineAfter(now, next.afterMs), mode: 'retry' };
    case 'at':
      return { at: requireInteger('The deadline', next.at), mode: 'deadline' };
    case 'recur':
      return { at: deadlineAfter(now, next.afterMs), mode: 'interval' };
  }
}

/** The condition of a timer that has not been cancelled. */
export function conditionAfter(last: TimerResult | null, continues: boolean): Timer['condition'] {
  if (last?.outcome === 'invariant-failure') return 'failed';
  if (last?.outcome === 'retryable-failure') return continues ? 'retrying' : 'failed';
  if (!continues) return 'idle';
  return last?.next.type === 'retry' ? 'retrying' : 'active';
}

/** The result of a run that did `work` things and succeeded. */
export function successResult(work: number, next: TimerNext): TimerResult {
  return { outcome: work > 0 ? 'success' : 'no-work', work, next };
}
