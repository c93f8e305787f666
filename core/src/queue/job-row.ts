import {
  checkLocks,
  LIMITS,
  LullError,
  MAX_DURATION_MS,
  PRIORITIES,
  requireInteger,
  tooLong,
  type AfterTarget,
  type MergeRule,
  type OnCrash,
  type Priority,
} from '../contract/index.ts';
import { encodePayload } from './codec.ts';
import { encodeGate, type Gate } from './gate.ts';
import { giveChecksVariables, markMountPoints, type DiskFacts, type JobTemplate } from './job-template.ts';
import { withMarks } from './marks.ts';
import { DEFAULT_QUEUE } from './queue-row.ts';
import type { Task } from './task.ts';

/** Overrides the task's defaults for one job. */
export interface JobOptions {
  queue?: string;
  name?: string;
  priority?: Priority;
  /** The earliest start, as a delay from now. Give this or `runAt`, not both. */
  delayMs?: number;
  runAt?: number;
  key?: string;
  /** Used instead of the task's `merge`. */
  merge?: MergeRule;
  attempts?: number;
  backoffMs?: number;
  onCrash?: OnCrash;
  /** No two runs that share one of these names run at once, in any queue or process. */
  lock?: string | readonly string[];
  /** The ids of jobs that must succeed first. If one fails for good, this job is cancelled until that is retried. */
  after?: AfterTarget | readonly AfterTarget[] | undefined;
  /** The ids of jobs that must end first, in any way. */
  afterEnd?: AfterTarget | readonly AfterTarget[] | undefined;
  /** The job waits until it is resumed or started by hand. */
  paused?: boolean | undefined;
}

export interface GatedOptions extends JobOptions {
  gate?: Gate;
  mountPoints?: DiskFacts['mountPoints'];
}

/** The values of an INSERT into `jobs`. Never store one as JSON: it changes with the table. */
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

export function startTimeOf({ delayMs, runAt }: JobOptions, now: number): number {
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

export function shortenName(name: string): string {
  return name.length > LIMITS.jobNameLength
    ? `${name.slice(0, LIMITS.jobNameLength - 1).toWellFormed()}…`
    : name;
}

/** Checks the payload and options, and fills in the task's defaults. `payload` is the checked value. */
export function toTemplate<P, C>(
  task: Task<P, C>,
  given: P,
  options: GatedOptions,
): { template: JobTemplate; diskFacts: DiskFacts; payload: P } {
  const [json, payload] = encodePayload(task, given);
  const priority = options.priority ?? task.priority ?? 'normal';
  if (!PRIORITIES.includes(priority))
    throw new LullError('invalid', `"${priority}" is not a priority.`, 'Use high, normal or low.');
  const template: JobTemplate = {
    kind: task.kind,
    name: shortenName(options.name ?? task.name?.(payload) ?? task.kind),
    queue: options.queue ?? DEFAULT_QUEUE,
    priority,
    payload: json,
    attempts: requireInteger('attempts', options.attempts ?? task.attempts ?? 5, 1),
    backoffMs: options.backoffMs === undefined ? null : requireInteger('backoffMs', options.backoffMs, 0),
    onCrash: (options.onCrash ?? task.onCrash) === 'fail' ? 'fail' : 'rerun',
    needs: options.gate?.needs ?? [],
    locks: checkLocks(options.lock),
  };
  return {
    template,
    diskFacts: { mountPoints: options.mountPoints, subject: task.subject?.of(payload) },
    payload,
  };
}

/** A row with no key, which belongs to no schedule, batch or workflow. `gate` adds to the template's needs. */
export function rowFromTemplate(
  template: JobTemplate,
  diskFacts: DiskFacts,
  runAt: number,
  gate?: Gate,
): NewJobRow {
  const needs =
    template.needs.length > 0
      ? giveChecksVariables(markMountPoints(template.needs, diskFacts), template.payload)
      : undefined;
  return {
    queue: template.queue,
    kind: template.kind,
    name: template.name,
    priority: PRIORITIES.indexOf(template.priority),
    payload: template.payload,
    key: null,
    subject: diskFacts.subject?.name ?? null,
    subjectPlace: diskFacts.subject?.place ?? null,
    attemptLimit: template.attempts,
    backoffMs: template.backoffMs,
    failOnCrash: Number(template.onCrash === 'fail'),
    runAt,
    gate: needs || gate || template.locks ? encodeGate({ ...gate, needs, locks: template.locks }) : '',
    batch: null,
    workflowId: null,
    schedule: null,
    scheduledFor: null,
  };
}

export function toJobRow<P, C>(task: Task<P, C>, given: P, options: GatedOptions, now: number): NewJobRow {
  const { template, diskFacts, payload } = toTemplate(task, given, options);
  const row = rowFromTemplate(template, diskFacts, startTimeOf(options, now), options.gate);
  if (options.paused) row.gate = withMarks(row.gate, { paused: true });
  row.key = options.key ?? task.key?.(payload) ?? null;
  if (row.key !== null && row.key.length > LIMITS.keyLength)
    throw tooLong('The key', row.key.length, LIMITS.keyLength, 'Use a hash of it.');
  return row;
}
