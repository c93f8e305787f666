import { DAY, HOUR, SECOND } from '../../../src/contract/index.ts';
import { taskStep, type Step, type WorkflowDefinition } from '../../../src/features/workflows/definition.ts';
import type { Random } from '../common/random.ts';
import { TASKS, QUEUES } from './tasks.ts';

interface PlannedStep {
  step: Step;
  /** The steps that must finish before it starts. */
  after: string[];
}

export interface Plan {
  definition: WorkflowDefinition;
  /** The leaf steps by name, without the groups. */
  steps: Map<string, PlannedStep>;
}

/** Generates a random workflow. */
export function randomPlan(random: Random, name: string, mayRepeat: boolean): Plan {
  const steps = new Map<string, PlannedStep>();
  const length = (): number =>
    random.chance(0.5) ? random.logUniform(100, 60 * SECOND) : random.logUniform(HOUR, 200 * DAY);

  function leaf(name: string): Step {
    if (random.chance(0.45)) return taskStep(random.pick(TASKS), [], { name, queue: random.pick(QUEUES) });
    if (random.chance(0.65)) return { name, sleepMs: length() };
    return { name, signal: random.pick(['go', 'ok']), timeoutMs: random.chance(0.5) ? length() : undefined };
  }

  function group(together: boolean, depth: number, before: string[]): Step[] {
    const known = steps.size;
    return Array.from({ length: random.between(depth === 0 ? 1 : 2, 3) }, () => {
      const after = together ? before : [...before, ...[...steps.keys()].slice(known)];
      if (depth < 2 && random.chance(depth === 0 ? 0.35 : 0.15)) {
        const members = group(!together, depth + 1, after);
        return together ? { steps: members } : { parallel: members };
      }
      const name = `s${steps.size + 1}`;
      const step = leaf(name);
      steps.set(name, { step, after });
      return step;
    });
  }

  const definition = {
    name,
    steps: group(false, 0, []),
    deadlineMs: random.chance(0.4) ? length() : undefined,
    repeatAfterMs: mayRepeat && random.chance(0.15) ? random.logUniform(HOUR, 100 * DAY) : undefined,
  };
  return { definition, steps };
}
