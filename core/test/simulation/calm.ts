import { DAY, SECOND } from '../../src/contract/index.ts';
import { isWorking, type ModelJob } from './job-model.ts';
import { pauseSchedule } from './schedule-moves.ts';
import type { Simulation } from './simulation.ts';
import { iso } from './trace.ts';
import { leap } from './upsets.ts';
import { control, signal, signalsOwed } from './workflow-moves.ts';

// The engine's timers retry after 30 s at most, and one may have to wait for another.
const PATIENCE_MS = 90 * SECOND;
const LONGEST_WAIT_MS = 201 * DAY;
const MAX_ROUNDS = 300;

function isHeld({ model, observer }: Simulation, job: ModelJob): boolean {
  const { queue = '', workflowId = null } = job.seen ?? {};
  const workflow = model.workflows.all.get(workflowId ?? 0);
  return (
    (workflow !== undefined && workflow.state !== 'ended' && (!job.task || workflow.state === 'paused')) ||
    model.awaitsTurn(job) ||
    observer.pausedQueues().includes(queue) ||
    model.jobs.unfinished.some((other) => other.seen?.queue === queue && isWorking(other))
  );
}

/** Something that the host should be doing now, and is not. */
function findNeglected(simulation: Simulation): string | undefined {
  const { model, processes, now } = simulation;
  if (processes.host?.state !== 'ready') return 'The host is not ready.';
  const schedule = [...model.schedules.values()].find(({ behind }) => behind);
  if (schedule) return `Schedule ${schedule.name} has not been accounted for.`;
  const arming = [...model.workflows.armings.values()].find(({ dueAt }) => dueAt <= now);
  if (arming)
    return `Timer ${arming.timer} of workflow ${arming.workflowId} was due at ${iso(arming.dueAt)}.`;
  const job = model.jobs.unfinished.find((job) =>
    job.state === 'running' ? !isWorking(job) : (job.seen?.runAt ?? 0) <= now && !isHeld(simulation, job),
  );
  return job && `Job ${job.id} is ${job.state}, and nobody works on it.`;
}

async function waitUntilNone(simulation: Simulation, find: () => string | undefined): Promise<void> {
  for (let waitedMs = 0, stepMs = 50; ; waitedMs += stepMs, stepMs = Math.min(2 * stepMs, 5 * SECOND)) {
    await simulation.rest();
    const found = find();
    if (found === undefined || simulation.trace.failure) return;
    if (waitedMs > PATIENCE_MS) return simulation.trace.fail('all work ends', found);
    await simulation.machine.clock.advance(stepMs);
  }
}

/** Stops the faults, and has the host catch up by itself: nobody presses Recover, and it is not restarted without need. */
export async function calmDown(simulation: Simulation): Promise<void> {
  const { faults, processes, trace } = simulation;
  trace.note('the faults stop');
  faults.clear();
  await simulation.rest();
  for (const process of simulation.alive) {
    if (simulation.hadGuest || process.state === 'stopping') process.stop('interrupt');
  }
  await waitUntilNone(simulation, () => {
    const slow = simulation.alive.find(({ state }) => state !== 'ready');
    return slow && `${slow.name} is still ${slow.state}.`;
  });
  if (!processes.host?.alive) simulation.launch('host');
  await waitUntilNone(simulation, () => findNeglected(simulation));
  simulation.model.audit();
}

/** Removes every reason to wait, and sees each job and workflow end. */
export async function windDown(simulation: Simulation): Promise<void> {
  const { model, machine, observer, trace, workers } = simulation;
  workers.obliging = true;
  await calmDown(simulation);
  for (const schedule of model.schedules.values()) pauseSchedule(simulation, schedule);
  for (const name of observer.pausedQueues())
    simulation.ask(`resume queue ${name}`, ({ engine }) => engine.resumeQueue(name));

  for (let round = 0; round < MAX_ROUNDS && !trace.failure; round += 1) {
    for (const workflow of model.workflows.unfinished) {
      if (workflow.plan.definition.repeatAfterMs) control(simulation, 'cancel', workflow.id);
      else if (workflow.state === 'paused') control(simulation, 'resume', workflow.id);
      else for (const name of signalsOwed(workflow)) signal(simulation, workflow, name);
    }
    await waitUntilNone(simulation, () => findNeglected(simulation));
    if (model.jobs.unfinished.length + model.workflows.unfinished.length === 0) return;

    const waits = [
      ...model.jobs.unfinished.map(({ seen }) => seen?.runAt ?? 0),
      ...[...model.workflows.armings.values()].map(({ dueAt }) => dueAt),
    ];
    const until = Math.max(...waits.filter((at) => at <= machine.furthest + LONGEST_WAIT_MS));
    if (until > simulation.now) leap(simulation, until - simulation.now);
    else await machine.clock.advance(5 * SECOND);
  }
  const ids = (some: { id: number }[]): string => some.map(({ id }) => id).join(', ') || 'none';
  trace.fail(
    'all work ends',
    `Jobs left: ${ids(model.jobs.unfinished)}. Workflows left: ${ids(model.workflows.unfinished)}.`,
  );
}
