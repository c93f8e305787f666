// What a user has said about one job's turn. The marks are part of its gate, so that claims find them by lane.
import { describeResumeWait } from '../contract/index.ts';
import type { Wait } from './context.ts';
import { decodeGate, encodeGate, type Gate } from './gate.ts';

export type Marks = Pick<Gate, 'paused' | 'front' | 'forced'>;

export const NOT_AHEAD: Marks = { front: undefined, forced: undefined };
export const NO_MARKS: Marks = { ...NOT_AHEAD, paused: undefined };

export const PAUSED_BY_USER: Wait = { reason: 'job-paused', words: 'you to resume it' };

/** A job's wait as its queue or batch tells it, where "it" would be taken for the queue or batch. */
export function asToldByOwner(wait: Wait | null, jobId: number): Wait | null {
  return wait?.reason === 'job-paused' ? { ...wait, words: describeResumeWait(jobId) } : wait;
}

export function withMarks(stored: string, marks: Marks): string {
  const { paused, front, forced, ...rest } = { ...decodeGate(stored), ...marks };
  return encodeGate({ ...rest, paused, front, forced });
}

/** The gate to store when a job's definition is replaced. A new definition can add a pause, which ends a start by hand. */
export function keepMarks(before: string, after: string): string {
  const { paused, front, forced } = decodeGate(before);
  if (!paused && front === undefined) return after;
  if (withMarks(before, NO_MARKS) === after) return before;
  if (!decodeGate(after).paused) return withMarks(after, { paused, front, forced });
  return withMarks(after, forced ? NOT_AHEAD : { front });
}
