import {
  LIMITS,
  LullError,
  requireInteger,
  type JobDetail,
  type OnCrash,
  type Priority,
} from '../contract/index.ts';
import type { Backoff } from './backoff.ts';

/** Validates a value and throws if it is invalid, as a zod schema does. */
export interface Schema<Value> {
  parse: (value: unknown) => Value;
}

/** The oldest pending job with the same kind and key. */
export interface PendingJob<Payload, Carry> {
  id: number;
  payload: Payload;
  carry: Carry | undefined;
  runCount: number;
  readonly journal: JobDetail['journal'];
}

export type Merge<Payload, Carry> =
  | { type: 'keep' | 'replace' | 'debounce' | 'independent' }
  | { type: 'with'; payload: Payload; carry?: Carry };

/** What a job is about, such as a file. */
export interface Subject {
  name: string;
  /** Where it is stored, such as a drive, so that an unplugged drive is not taken for a deleted file. */
  place?: string;
}

export interface SubjectRule<Payload> {
  of(payload: Payload): Subject | undefined;
  /** Returns true only if the subject is known to no longer exist. Recovery then cancels its pending jobs. */
  isGone(subject: Subject): boolean | Promise<boolean>;
}

/** A kind of job. Payload and carry are stored as JSON. */
export interface Task<Payload = unknown, Carry = unknown> {
  /** Stored with each job, so it must never change. */
  kind: string;
  payload: Schema<Payload>;
  /** State that is kept from one run of a job to the next. */
  carry?: Schema<Carry>;
  /** A job's name in lists. Defaults to the kind. */
  name?(payload: Payload): string;
  priority?: Priority;
  key?(payload: Payload): string | undefined;
  /** Decides what a new job does to a pending one with its key. Without it, the new payload replaces the old. */
  merge?(pending: PendingJob<Payload, Carry>, payload: Payload): Merge<Payload, Carry>;
  /** Defaults to 5. */
  attempts?: number;
  backoff?: Partial<Backoff>;
  /** Defaults to 60 s, and is clamped between 1 s and 365 d. */
  leaseMs?: number;
  subject?: SubjectRule<Payload>;
  /** What happens when the handler throws. Defaults to `retry`. */
  onThrow?: 'retry' | 'fail';
  /** What happens to a job whose run was lost in a crash. Defaults to `rerun`. */
  onCrash?: OnCrash;
}

/** For JavaScript callers, who may pass a kind's name instead of its task. */
export function requireTask(task: Partial<Pick<Task, 'kind' | 'payload'>> | undefined): void {
  if (typeof task?.kind === 'string' && typeof task.payload?.parse === 'function') return;
  const hint =
    "Give what defineTask returns, as in: defineTask({ kind: 'greet', payload: { parse: String } })";
  throw new LullError('invalid', 'A task needs a kind, and a payload schema with parse.', hint);
}

export function defineTask<Payload, Carry = never>(task: Task<Payload, Carry>): Task<Payload, Carry> {
  requireTask(task);
  if (!/^[\w.:/-]+$/.test(task.kind) || task.kind.length > LIMITS.kindLength) {
    const hint = `Use 1 to ${LIMITS.kindLength} letters, digits and . _ : / -`;
    throw new LullError('invalid', `"${task.kind}" cannot be a task's kind.`, hint);
  }
  if (task.attempts !== undefined) requireInteger('attempts', task.attempts, 1);
  if (task.leaseMs !== undefined) requireInteger('leaseMs', task.leaseMs);
  for (const field of ['firstMs', 'longestMs'] as const) {
    const ms = task.backoff?.[field];
    if (ms !== undefined) requireInteger(`backoff.${field}`, ms, 0);
  }
  return task;
}
