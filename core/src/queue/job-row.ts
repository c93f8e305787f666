import {
  LIMITS,
  LullError,
  MAX_DURATION_MS,
  PRIORITIES,
  requireInteger,
  tooLong,
  type OnCrash,
  type Priority,
} from '../contract/index.ts';
import { encodePayload } from './codec.ts';
import { encodeGate, type Gate } from './gate.ts';
import { DEFAULT_QUEUE } from './queue-row.ts';
import type { Task } from './task.ts';

/** What one job does differently from its task. */
export interface JobOptions {
  queue?: string;
  name?: string;
  priority?: Priority;
  /** Start no sooner than this long from now, or than `runAt`. */
  delayMs?: number;
  runAt?: number;
  key?: string;
  /** Answers in place of the task's `merge`. */
  merge?: 'replace' | 'keep' | 'independent';
  attempts?: number;
  backoffMs?: number;
  onCrash?: OnCrash;
}

export interface GatedOptions extends JobOptions {
  gate?: Gate;
}

/** A job as it is about to be stored. */
export interface NewJobRow {
  queue: string;
  kind: string;
  name: string;
  priority: number;
  payload: string;
  key: string | null;
  subject: string | null;
  subjectPlace: string | null;
  attemptLimit: number;
  backoffMs: number | null;
  failOnCrash: number;
  runAt: number;
  gate: string;
  schedule: string | null;
  scheduledFor: number | null;
  batch: string | null;
  workflowId: number | null;
}

function startOf({ delayMs, runAt }: JobOptions, now: number): number {
  if (delayMs !== undefined && runAt !== undefined) {
    throw new LullError('invalid', 'A job cannot have both a delay and a start time.', 'Give one of them.');
  }
  const start =
    runAt === undefined
      ? now + requireInteger('delayMs', delayMs ?? 0, 0)
      : requireInteger('runAt', runAt, 0);
  if (start - now <= MAX_DURATION_MS) return start;
  throw new LullError('invalid', 'The start is more than 100 years away.', 'Give an earlier one.');
}

export function shorten(name: string): string {
  return name.length > LIMITS.jobNameLength
    ? `${name.slice(0, LIMITS.jobNameLength - 1).toWellFormed()}…`
    : name;
}

export function toJobRow<P, C>(task: Task<P, C>, given: P, options: GatedOptions, now: number): NewJobRow {
  const [json, payload] = encodePayload(task, given);
  const priority = PRIORITIES.indexOf(options.priority ?? task.priority ?? 'normal');
  if (priority < 0) throw new LullError('invalid', 'That is not a priority.', 'Use high, normal or low.');
  const key = options.key ?? task.key?.(payload) ?? null;
  if (key !== null && key.length > LIMITS.keyLength)
    throw tooLong('The key', key.length, LIMITS.keyLength, 'Use a hash of it.');
  const subject = task.subject?.of(payload);
  return {
    queue: options.queue ?? DEFAULT_QUEUE,
    kind: task.kind,
    name: shorten(options.name ?? task.name?.(payload) ?? task.kind),
    priority,
    payload: json,
    key,
    subject: subject?.name ?? null,
    subjectPlace: subject?.place ?? null,
    attemptLimit: requireInteger('attempts', options.attempts ?? task.attempts ?? 5, 1),
    backoffMs: options.backoffMs === undefined ? null : requireInteger('backoffMs', options.backoffMs, 0),
    failOnCrash: Number((options.onCrash ?? task.onCrash) === 'fail'),
    runAt: startOf(options, now),
    gate: options.gate ? encodeGate(options.gate) : '',
    batch: null,
    workflowId: null,
    schedule: null,
    scheduledFor: null,
  };
}
