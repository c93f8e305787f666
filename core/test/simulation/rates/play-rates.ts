import { DAY, HOUR, MINUTE, SECOND } from '../../../src/contract/index.ts';
import { removeQueue } from '../../../src/queue/store/queues.ts';
import type { EngineProcess } from '../common/engine-process.ts';
import { atAnyCommit, FAULT_MOVES, reboot } from '../common/fault-moves.ts';
import { playMoves } from '../common/play-moves.ts';
import type { MoveOf } from '../common/scenario.ts';
import { waitUntilNone } from '../common/wait-until-none.ts';
import { call, QUEUE, RATES, type RateSimulation } from './rate-simulation.ts';

type Move = MoveOf<RateSimulation>;

const SLOTS = 3;

function request(simulation: RateSimulation, what: string, act: (process: EngineProcess) => unknown): void {
  simulation.startAsync(what, async (process) => act(process));
}

function addJobs(simulation: RateSimulation, count = simulation.random.between(1, 8)): void {
  const payloads = Array.from({ length: count }, () => simulation.random.pick([0, 0, 300, 4 * SECOND]));
  request(simulation, `add ${count} jobs`, ({ engine }) =>
    engine.enqueueMany(call, payloads, { queue: QUEUE }),
  );
}

function setRate(simulation: RateSimulation, rate: string | null): void {
  request(simulation, `set the rate ${rate}`, ({ engine }) =>
    engine.setQueue(QUEUE, { rate, concurrency: SLOTS }),
  );
}

const unfinished = ({ observer }: RateSimulation) => observer.jobs(Infinity, []);

/** With its history pruned, nothing but the rate's own log knows of the starts. */
function remakeQueue(simulation: RateSimulation): void {
  const { rate } = simulation;
  request(simulation, 'remove the queue and make it again', ({ engine, runtime }) => {
    for (const { id } of unfinished(simulation)) engine.cancel(id);
    removeQueue(runtime.context, QUEUE);
    engine.setQueue(QUEUE, { rate, concurrency: SLOTS });
    return engine.prune({ maxJobs: 0 });
  });
  addJobs(simulation);
}

function setClock({ random, machine, trace }: RateSimulation): void {
  const ms = random.pick([1, 1, -1]) * random.logUniform(SECOND, 40 * DAY);
  trace.note(`the clock is moved by ${ms} ms`);
  trace.count('clocks moved under a rate');
  machine.jump(ms);
}

function sleep({ random, machine, trace }: RateSimulation): void {
  const ms = random.logUniform(SECOND, 2 * HOUR);
  trace.note(`the machine sleeps for ${ms} ms`);
  machine.sleep(ms);
}

function drainInApp(simulation: RateSimulation): void {
  simulation.launch('app');
  simulation.startAsync('drain', ({ engine }) => engine.drain(), simulation.processes.app);
}

/** Leaves one fresh host, with every unfinished job ready. */
async function stopFaults(simulation: RateSimulation): Promise<void> {
  simulation.trace.note('the faults stop');
  simulation.faults.clear();
  await simulation.runUntilIdle();
  for (const process of simulation.alive) process.crash('to leave one host');
  simulation.launch('host');
  await waitUntilNone(simulation, () =>
    simulation.processes.host?.state === 'ready' ? undefined : 'The host is not ready.',
  );
  // A start time that was set by a clock that was ahead cannot be told from one that the user chose.
  for (const { id, runAt, state } of unfinished(simulation))
    if (state === 'pending' && runAt > simulation.now)
      request(simulation, `retry job ${id}`, ({ engine }) => engine.retry(id));
}

/** However the clock was set, a waiting job starts within one period, and a backlog goes at the full rate. */
async function checkNothingIsStranded(simulation: RateSimulation): Promise<void> {
  const { trace, machine } = simulation;
  simulation.alwaysSucceeds = true;
  await stopFaults(simulation);
  const { rate, started } = simulation;
  setRate(simulation, rate);
  addJobs(simulation, 1);
  const findNoStart = (): string | undefined =>
    simulation.started > started ? undefined : `No job has started for a whole period of ${rate}.`;
  const [, seconds = 0] = RATES[rate ?? ''] ?? [];
  await waitUntilNone(simulation, findNoStart, 'a rate strands nothing', seconds * SECOND + 5 * SECOND);

  setRate(simulation, null);
  await waitUntilNone(
    simulation,
    () => unfinished(simulation).map(({ id }) => `Job ${id} is left.`)[0],
    'all work ends',
    20 * MINUTE,
  );
  await machine.clock.advance(SECOND);
  setRate(simulation, '2/s');
  request(simulation, 'add 9 jobs', ({ engine }) =>
    engine.enqueueMany(call, Array<number>(9).fill(0), { queue: QUEUE }),
  );
  for (let second = 0; second <= 4; second += 1) {
    await machine.clock.advance(second === 0 ? 0 : SECOND);
    await simulation.runUntilIdle();
  }
  const left = unfinished(simulation).length;
  if (left > 0) trace.fail('a rate strands nothing', `${left} of 9 jobs at 2/s are left after 4 s.`);
}

export async function playRates(simulation: RateSimulation): Promise<void> {
  const { random, trace } = simulation;
  // For a period of over an hour the wall clock is believed across a reboot, so a seed has one or the other.
  const hasReboots = random.chance(0.7);
  const rates = Object.keys(RATES).filter((rate) => !hasReboots || (RATES[rate]?.[1] ?? 0) * SECOND <= HOUR);
  const moves: Move[] = [
    [12, (on) => addJobs(on)],
    [2, (on) => setRate(on, random.pick([...rates, null]))],
    [1, remakeQueue],
    [4, drainInApp],
    [5, atAnyCommit(setClock)],
    [3, atAnyCommit(sleep)],
    [2, (on) => on.machine.clock.advance(random.logUniform(SECOND, 10 * MINUTE))],
    ...(hasReboots ? [[3, reboot] satisfies Move] : []),
    ...FAULT_MOVES.filter(([, make]) => make !== reboot && random.chance(0.7)),
  ];
  await stopFaults(simulation);
  setRate(simulation, random.pick(rates));
  await playMoves(simulation, moves);
  if (!trace.failure) await checkNothingIsStranded(simulation);
}
