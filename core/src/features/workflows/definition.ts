import {
  formatCount,
  formatDuration,
  LIMITS,
  LullError,
  MAX_DURATION_MS,
  parseTime,
  requireInteger,
  toIso,
  tooLong,
} from '../../contract/index.ts';
import { toTemplate, type JobOptions } from '../../queue/job-row.ts';
import type { DiskFacts, JobTemplate } from '../../queue/job-template.ts';
import { checkName } from '../../queue/store/queues.ts';
import type { Task } from '../../queue/task.ts';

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
  | { type: 'job'; job: JobTemplate; diskFacts: DiskFacts }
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

export const TOO_DEEP = `Steps are nested more than ${LIMITS.stepNesting} deep.`;

/** One for each step. It stops at a limit, so a group that holds itself is refused too. */
function listGivenNames(steps: Step[], depth = 1, names: Step['name'][] = []): Step['name'][] {
  if (depth > LIMITS.stepNesting) throw new LullError('invalid', TOO_DEEP, 'Flatten them.');
  for (const step of steps) {
    if (names.push(step.name) > LIMITS.steps) {
      const message = `A workflow has at most ${formatCount(LIMITS.steps)} steps.`;
      throw new LullError('invalid', message, 'Use a batch, or repeat.');
    }
    if ('parallel' in step) listGivenNames(step.parallel, depth + 1, names);
    else if ('steps' in step) listGivenNames(step.steps, depth + 1, names);
  }
  return names;
}

export function freeze(definition: WorkflowDefinition, source: Frozen['source'] = null): Frozen {
  checkName('workflow', definition.name);
  const names = new Set<string>();
  const reserved = new Set(listGivenNames(definition.steps));
  let payloadLength = 0;
  const numbers = { step: 0, group: 0 };

  function nameOf(step: Step, kind: keyof typeof numbers): string {
    let name = step.name ?? `${kind}-${numbers[kind] + 1}`;
    numbers[kind] += 1;
    while (step.name === undefined && reserved.has(name)) name += '_';
    checkName('step', name);
    if (names.has(name)) throw new LullError('invalid', `Two steps are named "${name}".`, 'Rename one.');
    names.add(name);
    return name;
  }

  function freezeStep(step: Step): FrozenStep {
    if ('parallel' in step)
      return {
        type: 'parallel',
        name: nameOf(step, 'group'),
        summary: 'Side by side',
        steps: freezeAll(step.parallel),
      };
    if ('steps' in step)
      return {
        type: 'sequence',
        name: nameOf(step, 'group'),
        summary: 'One after another',
        steps: freezeAll(step.steps),
      };
    const name = nameOf(step, 'step');
    if ('task' in step) {
      const { template, diskFacts } = toTemplate(step.task, step.payload, step.options ?? {});
      if ((payloadLength += template.payload.length) > LIMITS.payloadLength)
        throw tooLong(`The payload of the steps up to "${name}"`, payloadLength, LIMITS.payloadLength);
      return {
        type: 'job',
        name,
        summary: template.name,
        job: { ...template, name: `${definition.name}: ${step.name ?? template.name}` },
        diskFacts,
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

  function freezeAll(steps: Step[]): FrozenStep[] {
    if (steps.length === 0)
      throw new LullError('invalid', 'A list of steps is empty.', 'Give it at least one.');
    return steps.map((step) => freezeStep(step));
  }

  return {
    name: definition.name,
    steps: freezeAll(definition.steps),
    deadlineMs: span('deadlineMs', definition.deadlineMs, 1),
    repeatAfterMs: span('repeatAfterMs', definition.repeatAfterMs, 1),
    source,
  };
}
