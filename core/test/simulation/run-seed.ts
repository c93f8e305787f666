import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { DAY, describeError, SECOND } from '../../src/contract/index.ts';
import { stopFaultsAndCatchUp, finishAllWork } from './progress-checks.ts';
import { JOB_MOVES } from './job-moves.ts';
import { addAnySchedule, SCHEDULE_MOVES } from './schedule-moves.ts';
import { Simulation, type Move } from './simulation.ts';
import type { SeedResult } from './trace.ts';
import { CLOCK_MOVES, FAULT_MOVES } from './fault-moves.ts';
import { WORKFLOW_MOVES } from './workflow-moves.ts';

const MOVES = 80;

/** The next move may come at once, in the middle of the engine's work, or after it. */
async function letTimePass(simulation: Simulation): Promise<void> {
  const { random, machine } = simulation;
  if (random.chance(0.2)) return;
  if (random.chance(0.25)) return nextTurn();
  if (random.chance(0.7)) await simulation.runUntilIdle();
  await machine.clock.advance(random.chance(0.2) ? 0 : random.logUniform(20, 20 * SECOND));
}

async function playMoves(simulation: Simulation): Promise<void> {
  const { random, trace } = simulation;
  const faultMoves = FAULT_MOVES.filter(() => random.chance(0.7));
  const moves: Move[] = [
    ...JOB_MOVES,
    ...SCHEDULE_MOVES,
    ...WORKFLOW_MOVES,
    ...CLOCK_MOVES,
    ...faultMoves,
    [3, stopFaultsAndCatchUp],
  ];
  const weighted = moves.flatMap(([weight, make]) => Array.from({ length: weight }, () => make));

  trace.note(`the zone is ${simulation.machine.zone()}`);
  await stopFaultsAndCatchUp(simulation);
  simulation.request('add a queue', ({ engine }) => engine.setQueue('narrow', { concurrency: 1 }));
  addAnySchedule(simulation);
  for (let made = 0; made < MOVES && !trace.failure; made += 1) {
    await random.pick(weighted)(simulation);
    if (random.chance(0.6)) simulation.launch('host');
    await letTimePass(simulation);
  }
  if (!trace.failure) await finishAllWork(simulation);
}

/** Simulates one seed, in its own data folder under `folder`. */
export async function simulate(seed: number, folder: string, withLines: boolean): Promise<SeedResult> {
  const home = mkdtempSync(join(folder, 'seed-'));
  const simulation = new Simulation(seed, home);
  const { model, machine, trace, now: start } = simulation;
  const onUncaught = (error: unknown): void =>
    trace.fail('only injected errors occur', (error instanceof Error && error.stack) || describeError(error));
  process.on('uncaughtException', onUncaught);
  try {
    await playMoves(simulation).catch(onUncaught);
    trace.count('recoveries', model.audit().recoveries);
    trace.count('simulated years', (machine.furthest - start) / (365.25 * DAY));
    for (const { total } of model.schedules.values()) trace.count('occurrences', total);
  } finally {
    simulation.close();
    // Lets the seed's pending callbacks run, so that their errors are not attributed to the next seed.
    for (let turn = 0; turn < 10; turn += 1) await nextTurn();
    process.off('uncaughtException', onUncaught);
    rmSync(home, { recursive: true });
  }
  return trace.result(seed, withLines);
}
