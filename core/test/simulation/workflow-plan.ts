import { DAY, HOUR, SECOND } from '../../src/contract/index.ts';
import { taskStep, type Step, type WorkflowDefinition } from '../../src/features/workflows/definition.ts';
import type { Dice } from './dice.ts';
import { CHORES, QUEUES } from './tasks.ts';

export interface PlannedStep {
  step: Step;
  /** The steps that must be over before it begins. */
  after: string[];
}

export interface Plan {
  definition: WorkflowDefinition;
  /** Without the groups. */
  steps: Map<string, PlannedStep>;
}

/** Makes up a workflow. */
export function drawPlan(dice: Dice, name: string, mayRepeat: boolean): Plan {
  const steps = new Map<string, PlannedStep>();
  const length = (): number => (dice.chance(0.5) ? dice.span(100, 60 * SECOND) : dice.span(HOUR, 200 * DAY));

  function leaf(name: string): Step {
    if (dice.chance(0.45)) return taskStep(dice.pick(CHORES), [], { name, queue: dice.pick(QUEUES) });
    if (dice.chance(0.65)) return { name, sleepMs: length() };
    return { name, signal: dice.pick(['go', 'ok']), timeoutMs: dice.chance(0.5) ? length() : undefined };
  }

  function group(together: boolean, depth: number, before: string[]): Step[] {
    const known = steps.size;
    return Array.from({ length: dice.between(depth === 0 ? 1 : 2, 3) }, () => {
      const after = together ? before : [...before, ...[...steps.keys()].slice(known)];
      if (depth < 2 && dice.chance(depth === 0 ? 0.35 : 0.15)) {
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
    deadlineMs: dice.chance(0.4) ? length() : undefined,
    repeatAfterMs: mayRepeat && dice.chance(0.15) ? dice.span(HOUR, 100 * DAY) : undefined,
  };
  return { definition, steps };
}
