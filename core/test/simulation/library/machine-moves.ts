import { DAY, HOUR, MINUTE, SECOND } from '../../../src/contract/index.ts';
import { atAnyCommit, jumpForward } from '../common/fault-moves.ts';
import { nextChange } from '../common/occurrences.ts';
import { iso } from '../common/trace.ts';
import type { Move, Simulation } from './simulation.ts';

// Past ten years a missed range is no longer counted exactly.
const LAST_DAY = Date.parse('2036-01-01T00:00:00Z');

function jumpByRandomSpan(simulation: Simulation): void {
  const { random, now } = simulation;
  const ms = random.chance(0.5)
    ? random.logUniform(SECOND, 10 * DAY)
    : random.logUniform(30 * DAY, 700 * DAY);
  if (now + ms < LAST_DAY) jumpForward(simulation, ms);
}

/** Jumps to just before something is due. Random jumps would almost never land there. */
function jumpToDueTime(simulation: Simulation): void {
  const { random, model, machine, now } = simulation;
  const moments = random.pick([
    () => [...model.schedules.values()].map(({ next }) => next),
    () => [...model.workflows.armings.values()].map(({ dueAt }) => dueAt),
    () => model.jobs.unfinished.map(({ seen }) => seen?.runAt),
    () => [(nextChange(machine.zone(), now) ?? 0) + random.between(-2, 2) * 30 * MINUTE],
  ])();
  const at = (random.pickAny(moments) ?? 0) - random.pick([0, 1, 500, 3 * SECOND]);
  if (at > now && at < LAST_DAY) jumpForward(simulation, at - now);
}

function setClockBack({ random, machine, model, trace, now }: Simulation): void {
  const ms = random.chance(0.6) ? random.logUniform(10, 3 * HOUR) : random.logUniform(HOUR, 400 * DAY);
  trace.note(`the clock is set back to ${iso(now - ms)}`);
  trace.count('clocks set back');
  machine.jump(-ms);
  model.jobs.clockSetBack();
}

/** One round of calls by a program that uses the library alongside the host. */
function runAppRound(simulation: Simulation): void {
  simulation.launch('app');
  const { app } = simulation.processes;
  simulation.startAsync('tick schedules', ({ engine }) => engine.schedules.tick(), app);
  simulation.startAsync('tick workflows', ({ engine }) => engine.workflows.tick(), app);
  simulation.startAsync('drain', ({ engine }) => engine.drain(), app);
}

export const CLOCK_MOVES: Move[] = [
  [8, atAnyCommit(jumpByRandomSpan)],
  [6, jumpToDueTime],
];

export const LIBRARY_FAULT_MOVES: Move[] = [
  [4, atAnyCommit(setClockBack)],
  [6, runAppRound],
];
