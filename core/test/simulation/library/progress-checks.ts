import { DAY, SECOND } from '../../../src/contract/index.ts';
import { jumpForward } from '../common/fault-moves.ts';
import { iso } from '../common/trace.ts';
import { waitUntilNone } from '../common/wait-until-none.ts';
import { isWorking, type ModelJob } from './job-model.ts';
import { pauseSchedule } from './schedule-moves.ts';
import type { Simulation } from './simulation.ts';
import { control, signal, unsentSignals } from './workflow-moves.ts';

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

/** Describes work that the host should be doing now and is not, if there is any. */
function findOverdueWork(simulation: Simulation): string | undefined {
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
  return job && `Job ${job.id} is ${job.state}, and no handler is working on it.`;
}

/** Stops the faults, and checks that the host catches up by itself, with no Recover and no needless restart. */
export async function stopFaultsAndCatchUp(simulation: Simulation): Promise<void> {
  const { faults, processes, trace } = simulation;
  trace.note('the faults stop');
  faults.clear();
  await simulation.runUntilIdle();
  for (const process of simulation.alive) {
    if (simulation.hadApp || process.state === 'stopping') process.stop('interrupt');
  }
  await waitUntilNone(simulation, () => {
    const slow = simulation.alive.find(({ state }) => state !== 'ready');
    return slow && `${slow.name} is still ${slow.state}.`;
  });
  if (!processes.host?.alive) simulation.launch('host');
  await waitUntilNone(simulation, () => findOverdueWork(simulation));
  simulation.model.audit();
}

/** Resumes and signals everything that waits, and checks that each job and workflow ends. */
export async function finishAllWork(simulation: Simulation): Promise<void> {
  const { model, machine, observer, trace, fakeHandlers } = simulation;
  fakeHandlers.alwaysSucceed = true;
  await stopFaultsAndCatchUp(simulation);
  for (const schedule of model.schedules.values()) pauseSchedule(simulation, schedule);
  for (const name of observer.pausedQueues())
    simulation.request(`resume queue ${name}`, ({ engine }) => engine.resumeQueue(name));

  for (let round = 0; round < MAX_ROUNDS && !trace.failure; round += 1) {
    for (const workflow of model.workflows.unfinished) {
      if (workflow.plan.definition.repeatAfterMs) control(simulation, 'cancel', workflow.id);
      else if (workflow.state === 'paused') control(simulation, 'resume', workflow.id);
      else for (const name of unsentSignals(workflow)) signal(simulation, workflow, name);
    }
    await waitUntilNone(simulation, () => findOverdueWork(simulation));
    if (model.jobs.unfinished.length + model.workflows.unfinished.length === 0) return;

    const waits = [
      ...model.jobs.unfinished.map(({ seen }) => seen?.runAt ?? 0),
      ...[...model.workflows.armings.values()].map(({ dueAt }) => dueAt),
    ];
    const until = Math.max(...waits.filter((at) => at <= machine.furthest + LONGEST_WAIT_MS));
    if (until > simulation.now) jumpForward(simulation, until - simulation.now);
    else await machine.clock.advance(5 * SECOND);
  }
  const ids = (some: { id: number }[]): string => some.map(({ id }) => id).join(', ') || 'none';
  trace.fail(
    'all work ends',
    `Jobs left: ${ids(model.jobs.unfinished)}. Workflows left: ${ids(model.workflows.unfinished)}.`,
  );
}
