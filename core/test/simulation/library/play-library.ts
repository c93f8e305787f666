import { DAY } from '../../../src/contract/index.ts';
import { FAULT_MOVES } from '../common/fault-moves.ts';
import { playMoves } from '../common/play-moves.ts';
import { JOB_MOVES } from './job-moves.ts';
import { CLOCK_MOVES, LIBRARY_FAULT_MOVES } from './machine-moves.ts';
import { finishAllWork, stopFaultsAndCatchUp } from './progress-checks.ts';
import { addAnySchedule, SCHEDULE_MOVES } from './schedule-moves.ts';
import type { Move, Simulation } from './simulation.ts';
import { WORKFLOW_MOVES } from './workflow-moves.ts';

export async function playLibrary(simulation: Simulation): Promise<void> {
  const { random, model, machine, trace, now: start } = simulation;
  const faultMoves = [...FAULT_MOVES, ...LIBRARY_FAULT_MOVES].filter(() => random.chance(0.7));
  const moves: Move[] = [
    ...JOB_MOVES,
    ...SCHEDULE_MOVES,
    ...WORKFLOW_MOVES,
    ...CLOCK_MOVES,
    ...faultMoves,
    [3, stopFaultsAndCatchUp],
  ];

  trace.note(`the zone is ${simulation.machine.zone()}`);
  await stopFaultsAndCatchUp(simulation);
  simulation.request('add a queue', ({ engine }) => engine.setQueue('narrow', { concurrency: 1 }));
  addAnySchedule(simulation);
  await playMoves(simulation, moves);
  if (!trace.failure) await finishAllWork(simulation);
  trace.count('recoveries', model.audit().recoveries);
  trace.count('simulated years', (machine.furthest - start) / (365.25 * DAY));
  for (const { total } of model.schedules.values()) trace.count('occurrences', total);
}
