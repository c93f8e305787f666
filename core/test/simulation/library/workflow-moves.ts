import type { Move, Simulation } from './simulation.ts';
import type { ModelWorkflow } from './workflow-model.ts';
import { randomPlan, type Plan } from './workflow-plan.ts';

export function newPlan(simulation: Simulation, mayRepeat: boolean): Plan {
  const plan = randomPlan(simulation.random, `flow-${simulation.serial()}`, mayRepeat);
  simulation.model.workflows.plans.set(plan.definition.name, plan);
  return plan;
}

function start(simulation: Simulation): void {
  const { definition } = newPlan(simulation, true);
  const shown = JSON.stringify(definition, (key, value: { kind?: string }) =>
    key === 'task' ? value.kind : value,
  );
  let id: number | undefined;
  simulation.request(`start ${shown}`, ({ engine }) => (id = engine.workflows.start(definition)));
  if (id !== undefined && !simulation.model.workflows.all.has(id))
    simulation.trace.fail('no job is lost', `Workflow ${id} was accepted, and has no history.`);
}

/** The signals that its unfinished steps wait for and that have not been sent. */
export function unsentSignals({ plan, done, signals }: ModelWorkflow): string[] {
  const sent = [...signals];
  return [...plan.steps].flatMap(([name, { step }]) => {
    if (!('signal' in step) || done.has(name)) return [];
    const index = sent.indexOf(step.signal);
    return index >= 0 && sent.splice(index, 1) ? [] : [step.signal];
  });
}

export function signal(simulation: Simulation, workflow: ModelWorkflow, name: string): void {
  const held = (): number => workflow.signals.length + workflow.done.size;
  let atLeast = 0;
  simulation.request(`signal ${name} to workflow ${workflow.id}`, ({ engine }) => {
    engine.workflows.signal(workflow.id, name);
    atLeast = held() + 1;
  });
  if (held() < atLeast) simulation.trace.fail('no job is lost', `Workflow ${workflow.id} has lost a signal.`);
}

function signalAny(simulation: Simulation): void {
  const { random, model } = simulation;
  const workflow = random.pickAny(
    model.workflows.unfinished.filter((other) => unsentSignals(other).length > 0),
  );
  if (workflow) signal(simulation, workflow, random.pick(unsentSignals(workflow)));
}

export function control(
  simulation: Simulation,
  verb: 'pause' | 'resume' | 'cancel' | 'retry',
  id: number,
): void {
  simulation.request(`${verb} workflow ${id}`, ({ engine }) => engine.workflows[verb](id));
}

const controlAny =
  (verb: Parameters<typeof control>[1], ...states: ModelWorkflow['state'][]) =>
  (simulation: Simulation): void => {
    const fit = [...simulation.model.workflows.all.values()].filter(({ state }) => states.includes(state));
    const workflow = simulation.random.pickAny(fit.slice(-4));
    if (workflow) control(simulation, verb, workflow.id);
  };

export const WORKFLOW_MOVES: Move[] = [
  [6, start],
  [3, signalAny],
  [1, controlAny('pause', 'running')],
  [2, controlAny('resume', 'paused')],
  [1, controlAny('cancel', 'running', 'paused')],
  [2, controlAny('retry', 'ended')],
];
