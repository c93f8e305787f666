import {
  formatCount,
  formatDuration,
  LIMITS,
  LullError,
  MAX_DURATION_MS,
  parseTime,
  refuseAfter,
  requireInteger,
  toIso,
  tooLong,
} from '../../contract/index.ts';
import { toTemplate, type JobOptions } from '../../queue/job-row.ts';
import type { DiskFacts, JobTemplate } from '../../queue/job-template.ts';
import { checkName } from '../../queue/store/queues.ts';
import type { Task } from '../../queue/task.ts';
import { withLocks } from './workflow-locks.ts';

/** One step of a workflow. Later steps find its result by its `name`. */
export type Step = { name?: string | undefined } & (
  | {
      task: Task;
      payload: unknown;
      options?:
        Omit<JobOptions, 'delayMs' | 'runAt' | 'key' | 'merge' | 'name' | 'after' | 'afterEnd'> | undefined;
    }
  | { sleepMs: number }
  /** An instant, or a time of day such as `18:00`, which means the next such time after the step starts. */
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
  /** Held from its first job to the end of each run, with the locks of its steps. */
  lock?: JobOptions['lock'] | undefined;
}

/** A step that runs a task, with its payload checked against the task's type. */
export function taskStep<Payload, Carry>(
  task: Task<Payload, Carry>,
  payload: NoInfer<Payload>,
  { name, ...options }: Extract<Step, { task: Task }>['options'] & { name?: string } = {},
): Step {
  return { name, task, payload, options };
}

export type CompiledStep = { name: string; summary: string } & (
  | { type: 'job'; job: JobTemplate; diskFacts: DiskFacts }
  | { type: 'sleep'; ms: number | null; until: number | string | null }
  | { type: 'wait'; signal: string; timeoutMs: number | null }
  | { type: 'parallel' | 'sequence'; steps: CompiledStep[] }
);
export type LeafStep = Exclude<CompiledStep, { steps: CompiledStep[] }>;

/** A checked definition as plain JSON. A process can continue the workflow without having its tasks. */
export interface CompiledWorkflow {
  name: string;
  steps: CompiledStep[];
  deadlineMs: number | null;
  repeatAfterMs: number | null;
  source: { text: string; cwd: string } | null;
  /** Its own, and then also those of its steps. */
  locks?: string[] | undefined;
}

export function listLeafSteps(steps: CompiledStep[]): LeafStep[] {
  return steps.flatMap((step) => ('steps' in step ? listLeafSteps(step.steps) : [step]));
}

function checkDuration(what: string, ms: number | undefined, least: number): number | null {
  if (ms === undefined) return null;
  if (requireInteger(what, ms, least) <= MAX_DURATION_MS) return ms;
  throw new LullError('invalid', `${what} is longer than 100 years.`, 'Give a shorter time.');
}

export const TOO_DEEP = `Steps are nested more than ${LIMITS.stepNesting} deep.`;

/** Lists each step's `name`. The limits also stop the recursion when a group contains itself. */
function listGivenNames(steps: Step[], depth = 1, names: Step['name'][] = []): Step['name'][] {
  if (depth > LIMITS.stepNesting) throw new LullError('invalid', TOO_DEEP, 'Flatten them.');
  for (const step of steps) {
    if (names.push(step.name) > LIMITS.steps) {
      const message = `A workflow has at most ${formatCount(LIMITS.steps)} steps.`;
      throw new LullError('invalid', message, 'Use a batch, or a workflow that repeats.');
    }
    if ('parallel' in step) listGivenNames(step.parallel, depth + 1, names);
    else if ('steps' in step) listGivenNames(step.steps, depth + 1, names);
  }
  return names;
}

export function compileWorkflow(
  definition: WorkflowDefinition,
  source: CompiledWorkflow['source'] = null,
): CompiledWorkflow {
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

  function compileGroup(group: Step, type: 'parallel' | 'sequence', members: Step[]): CompiledStep {
    const summary = type === 'parallel' ? 'Side by side' : 'One after another';
    return { type, name: nameOf(group, 'group'), summary, steps: compileSteps(members) };
  }

  function compileStep(step: Step): CompiledStep {
    if ('parallel' in step) return compileGroup(step, 'parallel', step.parallel);
    if ('steps' in step) return compileGroup(step, 'sequence', step.steps);
    const name = nameOf(step, 'step');
    if ('task' in step) {
      refuseAfter(step.options, 'step');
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
      const timeoutMs = checkDuration('timeoutMs', step.timeoutMs, 1);
      return { type: 'wait', name, summary: `Wait for "${step.signal}"`, signal: step.signal, timeoutMs };
    }

    if ('sleepMs' in step) {
      const summary = `Sleep for ${formatDuration(step.sleepMs)}`;
      return { type: 'sleep', name, summary, ms: checkDuration('sleepMs', step.sleepMs, 0), until: null };
    }
    if (!('sleepUntil' in step)) {
      const hint = 'Give it one of task, sleepMs, sleepUntil, signal, parallel and steps.';
      throw new LullError('invalid', `Step "${name}" does nothing.`, hint);
    }
    const { sleepUntil: until } = step;
    const instant = typeof until === 'string' ? parseTime(until, 0) : requireInteger('sleepUntil', until, 0);
    const summary = `Sleep until ${typeof until === 'string' ? until : toIso(instant)}`;
    return { type: 'sleep', name, summary, ms: null, until };
  }

  function compileSteps(steps: Step[]): CompiledStep[] {
    if (steps.length === 0)
      throw new LullError('invalid', 'A list of steps is empty.', 'Add at least one step.');
    return steps.map((step) => compileStep(step));
  }

  const compiled = {
    name: definition.name,
    steps: compileSteps(definition.steps),
    deadlineMs: checkDuration('deadlineMs', definition.deadlineMs, 1),
    repeatAfterMs: checkDuration('repeatAfterMs', definition.repeatAfterMs, 1),
    source,
  };
  return withLocks(compiled, definition.lock);
}
