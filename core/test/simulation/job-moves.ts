import { DAY, PRIORITIES, SECOND } from '../../src/contract/index.ts';
import type { JobOptions } from '../../src/queue/job-row.ts';
import type { ModelJob } from './job-model.ts';
import type { Move, Simulation } from './simulation.ts';
import { CHORES, QUEUES } from './tasks.ts';

function enqueue(simulation: Simulation): void {
  const { dice, model, now } = simulation;
  const task = dice.pick(CHORES);
  const payloads = Array.from({ length: dice.pick([1, 1, 2, 4]) }, () => [simulation.serial()]);
  const options: JobOptions = { queue: dice.pick(QUEUES), priority: dice.pick(PRIORITIES) };
  if (dice.chance(0.4)) options.delayMs = dice.span(SECOND, 100 * DAY);
  if (dice.chance(0.4)) options.key = dice.pick(['a', 'a', 'b']);
  if (dice.chance(0.2)) options.merge = dice.pick(['keep', 'replace', 'independent']);
  const notBefore = options.delayMs === undefined ? 0 : now + options.delayMs;

  simulation.ask(`add ${task.kind} ${JSON.stringify([payloads, options])}`, ({ engine }) => {
    const [only] = payloads;
    const answers =
      only && payloads.length === 1
        ? [engine.enqueue(task, only, options)]
        : engine.enqueueMany(task, payloads, options);
    answers.forEach((answer, index) => model.jobs.accepted(task, payloads[index] ?? [], notBefore, answer));
    return answers;
  });
}

function anyJob({ dice, model }: Simulation, unfinishedOdds: number): ModelJob | undefined {
  return dice.pickAny(
    dice.chance(unfinishedOdds) ? model.jobs.unfinished : [...model.jobs.all.values()].slice(-10),
  );
}

function cancel(simulation: Simulation): void {
  const job = anyJob(simulation, 0.9);
  if (job)
    simulation.ask(
      `cancel job ${job.id}`,
      ({ engine }) => engine.cancel(job.id) && simulation.model.jobs.cancelled(job),
    );
}

function retry(simulation: Simulation): void {
  const job = anyJob(simulation, 0.3);
  if (job)
    simulation.ask(
      `retry job ${job.id}`,
      ({ engine }) => engine.retry(job.id) && simulation.model.jobs.retried(job),
    );
}

function toggleQueue(simulation: Simulation): void {
  const [paused] = simulation.observer.pausedQueues();
  const name = paused ?? simulation.dice.pick(QUEUES);
  simulation.ask(`${paused ? 'resume' : 'pause'} queue ${name}`, ({ engine }) =>
    paused ? engine.resumeQueue(name) : engine.pauseQueue(name),
  );
}

function drain(simulation: Simulation): void {
  const maxJobs = simulation.dice.pickAny([1, 3, undefined]);
  simulation.begin(`drain ${maxJobs ?? 'all'}`, ({ engine }) => engine.drain({ maxJobs }));
}

export const JOB_MOVES: Move[] = [
  [14, enqueue],
  [3, cancel],
  [2, retry],
  [1, toggleQueue],
  [2, drain],
];
