import {
  formatCount,
  formatDuration,
  LullError,
  MAX_DURATION_MS,
  parseTime,
  requireInteger,
  toIso,
} from '../contract/index.ts';
import { toJobRow, type JobOptions, type NewJobRow } from '../queue/job-row.ts';
import { checkName } from '../queue/queues.ts';
import type { Task } from '../queue/task.ts';

export const MAX_STEPS = 1000;
export const MAX_DEPTH = 10;

/** One step of a workflow. Its `name` is how later steps find its result. */
export type Step = { name?: string | undefined } & (
  | {
      task: Task;
      payload: unknown;
      options?: Omit<JobOptions, 'delayMs' | 'runAt' | 'key' | 'merge' | 'name'> | undefined;
    }
  | { sleepMs: number }
  /** An instant, or a time such as `18:00`, which is the next one when the step begins. */
  | { sleepUntil: number | string }
  | { signal: string; timeoutMs?: number | undefined }
  | { parallel: Step[] }
  | { steps: Step[] }
);

export interface WorkflowDefinition {
  name: string;
  steps: Step[];
  /** Each run times out this long after it began. */
  deadlineMs?: number | undefined;
  /** A run that succeeded is followed by another after this long. */
  repeatAfterMs?: number | undefined;
}

/** A step that runs a task, with its payload checked against the task's type. */
export function taskStep<Payload, Carry>(
  task: Task<Payload, Carry>,
  payload: NoInfer<Payload>,
  { name, ...options }: Extract<Step, { task: Task }>['options'] & { name?: string } = {},
): Step {
  return { name, task, payload, options };
}

export type FrozenStep = { name: string; summary: string } & (
  | { type: 'job'; row: NewJobRow }
  | { type: 'sleep'; ms: number | null; until: number | string | null }
  | { type: 'wait'; signal: string; timeoutMs: number | null }
  | { type: 'parallel' | 'sequence'; steps: FrozenStep[] }
);
export type Leaf = Exclude<FrozenStep, { steps: FrozenStep[] }>;

/** A definition as plain JSON, which needs no task to be carried on. */
export interface Frozen {
  name: string;
  steps: FrozenStep[];
  deadlineMs: number | null;
  repeatAfterMs: number | null;
  source: { text: string; cwd: string } | null;
}

export function leavesOf(steps: FrozenStep[]): Leaf[] {
  return steps.flatMap((step) => ('steps' in step ? leavesOf(step.steps) : [step]));
}

function span(what: string, ms: number | undefined, least: number): number | null {
  if (ms === undefined) return null;
  if (requireInteger(what, ms, least) <= MAX_DURATION_MS) return ms;
  throw new LullError('invalid', `${what} is longer than 100 years.`, 'Give a shorter time.');
}

export function freeze(definition: WorkflowDefinition, source: Frozen['source'] = null): Frozen {
  checkName('workflow', definition.name);
  const names = new Set<string>();
  const given = (steps: Step[]): (string | undefined)[] =>
    steps.flatMap((step) => [
      step.name,
      ...('parallel' in step ? given(step.parallel) : 'steps' in step ? given(step.steps) : []),
    ]);
  const reserved = new Set(given(definition.steps));
  const numbers = { step: 0, group: 0 };

  function nameOf(step: Step, kind: keyof typeof numbers): string {
    let name = step.name ?? `${kind}-${numbers[kind] + 1}`;
    numbers[kind] += 1;
    while (step.name === undefined && reserved.has(name)) name += '_';
    checkName('step', name);
    if (names.has(name)) throw new LullError('invalid', `Two steps are named "${name}".`, 'Rename one.');
    if (names.add(name).size > MAX_STEPS)
      throw new LullError(
        'invalid',
        `A workflow has at most ${formatCount(MAX_STEPS)} steps.`,
        'Use a batch, or repeat.',
      );
    return name;
  }

  function freezeStep(step: Step, depth: number): FrozenStep {
    if ('parallel' in step)
      return {
        type: 'parallel',
        name: nameOf(step, 'group'),
        summary: 'Side by side',
        steps: freezeAll(step.parallel, depth + 1),
      };
    if ('steps' in step)
      return {
        type: 'sequence',
        name: nameOf(step, 'group'),
        summary: 'One after another',
        steps: freezeAll(step.steps, depth + 1),
      };
    const name = nameOf(step, 'step');
    if ('task' in step) {
      const row = toJobRow(step.task, step.payload, step.options ?? {}, 0);
      return {
        type: 'job',
        name,
        summary: row.name,
        row: { ...row, key: null, name: `${definition.name}: ${step.name ?? row.name}` },
      };
    }
    if ('signal' in step) {
      checkName('signal', step.signal);
      return {
        type: 'wait',
        name,
        summary: `Wait for "${step.signal}"`,
        signal: step.signal,
        timeoutMs: span('timeoutMs', step.timeoutMs, 1),
      };
    }
    if ('sleepMs' in step)
      return {
        type: 'sleep',
        name,
        summary: `Sleep for ${formatDuration(step.sleepMs)}`,
        ms: span('sleepMs', step.sleepMs, 0),
        until: null,
      };
    if (!('sleepUntil' in step)) {
      const hint = 'Give it one of task, sleepMs, sleepUntil, signal, parallel and steps.';
      throw new LullError('invalid', `Step "${name}" does nothing.`, hint);
    }
    const { sleepUntil: until } = step;
    const instant = typeof until === 'string' ? parseTime(until, 0) : requireInteger('sleepUntil', until, 0);
    return {
      type: 'sleep',
      name,
      summary: `Sleep until ${typeof until === 'string' ? until : toIso(instant)}`,
      ms: null,
      until,
    };
  }

  function freezeAll(steps: Step[], depth: number): FrozenStep[] {
    if (steps.length === 0)
      throw new LullError('invalid', 'A list of steps is empty.', 'Give it at least one.');
    if (depth > MAX_DEPTH)
      throw new LullError('invalid', `Steps are nested more than ${MAX_DEPTH} deep.`, 'Flatten them.');
    return steps.map((step) => freezeStep(step, depth));
  }

  return {
    name: definition.name,
    steps: freezeAll(definition.steps, 1),
    deadlineMs: span('deadlineMs', definition.deadlineMs, 1),
    repeatAfterMs: span('repeatAfterMs', definition.repeatAfterMs, 1),
    source,
  };
}
