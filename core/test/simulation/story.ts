import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { DAY, describeError, SECOND } from '../../src/contract/index.ts';
import { calmDown, windDown } from './calm.ts';
import { JOB_MOVES } from './job-moves.ts';
import { addAnySchedule, SCHEDULE_MOVES } from './schedule-moves.ts';
import { Simulation, type Move } from './simulation.ts';
import type { SeedResult } from './trace.ts';
import { LEAPS, UPSETS } from './upsets.ts';
import { WORKFLOW_MOVES } from './workflow-moves.ts';

const MOVES = 80;

/** The next move may come at once, in the middle of the engine's work, or after it. */
async function letTimePass(simulation: Simulation): Promise<void> {
  const { dice, machine } = simulation;
  if (dice.chance(0.2)) return;
  if (dice.chance(0.25)) return nextTurn();
  if (dice.chance(0.7)) await simulation.rest();
  await machine.clock.advance(dice.chance(0.2) ? 0 : dice.span(20, 20 * SECOND));
}

async function tell(simulation: Simulation): Promise<void> {
  const { dice, trace } = simulation;
  const upsets = UPSETS.filter(() => dice.chance(0.7));
  const moves: Move[] = [
    ...JOB_MOVES,
    ...SCHEDULE_MOVES,
    ...WORKFLOW_MOVES,
    ...LEAPS,
    ...upsets,
    [3, calmDown],
  ];
  const deck = moves.flatMap(([weight, make]) => Array.from({ length: weight }, () => make));

  trace.note(`the zone is ${simulation.machine.zone()}`);
  await calmDown(simulation);
  simulation.ask('add a queue', ({ engine }) => engine.setQueue('narrow', { concurrency: 1 }));
  addAnySchedule(simulation);
  for (let made = 0; made < MOVES && !trace.failure; made += 1) {
    await dice.pick(deck)(simulation);
    if (dice.chance(0.6)) simulation.launch('host');
    await letTimePass(simulation);
  }
  if (!trace.failure) await windDown(simulation);
}

/** Lives through one seed, in a data folder of its own under `folder`. */
export async function simulate(seed: number, folder: string, withLines: boolean): Promise<SeedResult> {
  const home = mkdtempSync(join(folder, 'seed-'));
  const simulation = new Simulation(seed, home);
  const { model, machine, trace, now: start } = simulation;
  const escaped = (error: unknown): void =>
    trace.fail('only injected errors occur', (error instanceof Error && error.stack) || describeError(error));
  process.on('uncaughtException', escaped);
  try {
    await tell(simulation).catch(escaped);
    trace.count('recoveries', model.audit().recoveries);
    trace.count('simulated years', (machine.furthest - start) / (365.25 * DAY));
    for (const { total } of model.schedules.values()) trace.count('occurrences', total);
  } finally {
    simulation.close();
    // An error in what its processes had begun must not be laid to the next seed.
    for (let turn = 0; turn < 10; turn += 1) await nextTurn();
    process.off('uncaughtException', escaped);
    rmSync(home, { recursive: true });
  }
  return trace.result(seed, withLines);
}
