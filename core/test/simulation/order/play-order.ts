import { MINUTE, SECOND } from '../../../src/contract/index.ts';
import { setDependencies } from '../../../src/queue/store/dependencies.ts';
import { FAULT_MOVES } from '../common/fault-moves.ts';
import { playMoves } from '../common/play-moves.ts';
import type { MoveOf } from '../common/scenario.ts';
import { waitUntilNone } from '../common/wait-until-none.ts';
import type { Link, ModelJob } from './order-model.ts';
import { linkTask, type OrderSimulation } from './order-simulation.ts';

const QUEUES = ['default', 'other'] as const;

function pickLinks({ random, model }: OrderSimulation, among = model.kept.slice(-6)): Link[] {
  const picked = Array.from(
    { length: random.pick([0, 1, 1, 1, 2, 3]) },
    () => random.pickAny(among)?.id ?? [],
  );
  return [...new Set(picked.flat())].map((other) => ({ other, anyEnding: random.chance(0.2) }));
}

const toOptions = (links: Link[]) => ({
  after: links.flatMap(({ other, anyEnding }) => (anyEnding ? [] : other)),
  afterEnd: links.flatMap(({ other, anyEnding }) => (anyEnding ? other : [])),
});

function add(simulation: OrderSimulation, links = pickLinks(simulation)): void {
  const { random, model } = simulation;
  const options = {
    ...toOptions(links),
    queue: random.pick(QUEUES),
    lock: random.chance(0.1) ? 'drive' : [],
  };
  simulation.request(`add a job: ${JSON.stringify(options)}`, ({ engine }) =>
    model.add(engine.enqueue(linkTask, null, options).id, links),
  );
}

function addChain(simulation: OrderSimulation): void {
  add(simulation, []);
  for (let left = simulation.random.between(2, 6); left > 0; left -= 1) {
    const last = simulation.model.kept.at(-1);
    add(simulation, last ? [{ other: last.id, anyEnding: false }] : []);
  }
}

function edit(simulation: OrderSimulation, job: ModelJob): void {
  const { model, trace } = simulation;
  const links = pickLinks(simulation, model.kept.slice(-12));
  simulation.request(
    `let job ${job.id} wait for ${JSON.stringify(links)}`,
    ({ runtime: { catalog, context } }) => {
      catalog.transact(() => setDependencies(context, job.id, toOptions(links)));
      job.links = links;
      if (links.some(({ other }) => model.restsOn(model.jobs.get(other) ?? job, job.id)))
        trace.fail('a job waits for what it names', `Job ${job.id} was allowed to wait for itself.`);
    },
  );
}

function cancel(simulation: OrderSimulation, job: ModelJob): void {
  simulation.request(`cancel job ${job.id}`, ({ engine }) => {
    if (engine.cancel(job.id)) job.isGivenUp = true;
  });
}

function retry(simulation: OrderSimulation, job: ModelJob): void {
  const mayRetry = simulation.model.brokenBy(job).length === 0;
  simulation.request(`retry job ${job.id}`, ({ engine }) => {
    const isRetried = engine.retry(job.id);
    if (isRetried) job.isGivenUp = false;
    if (isRetried !== mayRetry)
      simulation.trace.fail(
        'a chain is cancelled and comes back',
        `The retry of job ${job.id} gave ${isRetried}.`,
      );
  });
}

/** Neither may let a job pass what it waits for. */
function hurry(simulation: OrderSimulation, job: ModelJob): void {
  const call = simulation.random.pick(['startJob', 'startJob', 'frontJob'] as const);
  simulation.request(`${call} ${job.id}`, ({ engine }) => engine[call](job.id));
}

const onAny =
  (accepts: (job: ModelJob) => boolean, move: (simulation: OrderSimulation, job: ModelJob) => void) =>
  (simulation: OrderSimulation): void => {
    const job = simulation.random.pickAny(simulation.model.kept.filter(accepts).slice(-15));
    if (job) move(simulation, job);
  };

const isUndone = ({ state }: ModelJob): boolean => state === 'failed' || state === 'cancelled';

function prune(simulation: OrderSimulation): void {
  const maxJobs = simulation.random.pick([0, 3, 4, 6, 8]);
  simulation.startAsync(`prune to ${maxJobs} jobs`, ({ engine }) => engine.prune({ maxJobs }));
}

function drainInApp(simulation: OrderSimulation): void {
  simulation.launch('app');
  simulation.startAsync('drain', ({ engine }) => engine.drain(), simulation.processes.app);
}

async function stopFaults(simulation: OrderSimulation): Promise<void> {
  simulation.trace.note('the faults stop');
  simulation.faults.clear();
  await simulation.runUntilIdle();
  for (const process of simulation.alive) process.crash('to leave one host');
  simulation.launch('host');
  await waitUntilNone(simulation, () =>
    simulation.processes.host?.state === 'ready' ? undefined : 'The host is not ready.',
  );
}

/** Retries only the top of each chain. All else must come back and run by itself. */
async function finishAllWork(simulation: OrderSimulation): Promise<void> {
  const { model } = simulation;
  simulation.alwaysSucceeds = true;
  await stopFaults(simulation);
  const findLeft = (): string | undefined => {
    for (const job of model.kept)
      if (isUndone(job) && model.brokenBy(job).length === 0) retry(simulation, job);
    const left = model.kept.find(({ state }) => state === 'pending' || state === 'running');
    return left && `Job ${left.id} is still ${left.state}.`;
  };
  await waitUntilNone(simulation, findLeft, 'all work ends', 60 * MINUTE);
}

const MOVES: MoveOf<OrderSimulation>[] = [
  [10, (on) => add(on)],
  [5, addChain],
  [4, onAny(({ state, hasStarted }) => state === 'pending' && !hasStarted, edit)],
  [5, onAny(({ state }) => state !== 'succeeded' && state !== 'failed', cancel)],
  [5, onAny(isUndone, retry)],
  [5, onAny((job) => job.state === 'failed' || (job.state === 'cancelled' && job.isGivenUp), retry)],
  [2, onAny(({ state }) => state === 'succeeded', retry)],
  [4, onAny(({ state }) => state === 'pending', hurry)],
  [7, prune],
  [3, drainInApp],
  [4, (on) => on.machine.clock.advance(on.random.logUniform(5 * SECOND, MINUTE))],
];

export async function playOrder(simulation: OrderSimulation): Promise<void> {
  const { random, trace } = simulation;
  await stopFaults(simulation);
  for (const name of QUEUES)
    simulation.request(`set up queue ${name}`, ({ engine }) =>
      engine.setQueue(name, { concurrency: random.between(1, 3) }),
    );
  await playMoves(simulation, [...MOVES, ...FAULT_MOVES.filter(() => random.chance(0.6))]);
  if (!trace.failure) await finishAllWork(simulation);
}
