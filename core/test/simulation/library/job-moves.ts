import { DAY, mergeRule, PRIORITIES, SECOND } from '../../../src/contract/index.ts';
import type { JobOptions } from '../../../src/queue/job-row.ts';
import type { ModelJob } from './job-model.ts';
import type { Move, Simulation } from './simulation.ts';
import { TASKS, QUEUES } from './tasks.ts';

function enqueue(simulation: Simulation, task = simulation.random.pick(TASKS), given: JobOptions = {}): void {
  const { random, model, now } = simulation;
  const payloads = Array.from({ length: random.pick([1, 1, 2, 4]) }, () => [simulation.serial()]);
  const options: JobOptions = { queue: random.pick(QUEUES), priority: random.pick(PRIORITIES) };
  if (random.chance(0.4)) options.delayMs = random.logUniform(SECOND, 100 * DAY);
  if (random.chance(0.4)) options.key = random.pick(['a', 'a', 'b']);
  if (random.chance(0.5)) options.merge = random.pick(mergeRule.options);
  Object.assign(options, given);
  const notBefore = options.delayMs === undefined ? 0 : now + options.delayMs;

  simulation.request(`add ${task.kind} ${JSON.stringify([payloads, options])}`, ({ engine }) => {
    const [only] = payloads;
    const answers =
      only && payloads.length === 1
        ? [engine.enqueue(task, only, options)]
        : engine.enqueueMany(task, payloads, options);
    answers.forEach((answer, index) =>
      model.jobs.accepted(task, payloads[index] ?? [], notBefore, answer, options),
    );
    return answers;
  });
}

/** By chance alone, a job would seldom meet one with its key that waits for another time. */
function enqueueBurst(simulation: Simulation): void {
  const { random } = simulation;
  const [task, merge] = [random.pick(TASKS), random.pick(['debounce', 'skip'] as const)];
  for (let left = 3; left > 0; left -= 1)
    enqueue(simulation, task, { key: 'a', merge, delayMs: random.pickAny([undefined, SECOND, 2 * SECOND]) });
}

function anyJob({ random, model }: Simulation, unfinishedOdds: number): ModelJob | undefined {
  return random.pickAny(
    random.chance(unfinishedOdds) ? model.jobs.unfinished : [...model.jobs.all.values()].slice(-10),
  );
}

function cancel(simulation: Simulation): void {
  const job = anyJob(simulation, 0.9);
  if (job)
    simulation.request(
      `cancel job ${job.id}`,
      ({ engine }) => engine.cancel(job.id) && simulation.model.jobs.cancelled(job),
    );
}

function retry(simulation: Simulation): void {
  const job = anyJob(simulation, 0.3);
  if (job)
    simulation.request(
      `retry job ${job.id}`,
      ({ engine }) => engine.retry(job.id) && simulation.model.jobs.retried(job),
    );
}

function toggleQueue(simulation: Simulation): void {
  const [paused] = simulation.observer.pausedQueues();
  const name = paused ?? simulation.random.pick(QUEUES);
  simulation.request(`${paused ? 'resume' : 'pause'} queue ${name}`, ({ engine }) =>
    paused ? engine.resumeQueue(name) : engine.pauseQueue(name),
  );
}

function drain(simulation: Simulation): void {
  const maxJobs = simulation.random.pickAny([1, 3, undefined]);
  simulation.startAsync(`drain ${maxJobs ?? 'all'}`, ({ engine }) => engine.drain({ maxJobs }));
}

export const JOB_MOVES: Move[] = [
  [12, (simulation) => enqueue(simulation)],
  [2, enqueueBurst],
  [3, cancel],
  [2, retry],
  [1, toggleQueue],
  [2, drain],
];
