import { DAY, HOUR, MINUTE, SECOND } from '../../../src/contract/index.ts';
import { atAnyCommit, jumpForward } from '../common/fault-moves.ts';
import { iso } from '../common/trace.ts';
import { NEEDS } from './surroundings.ts';
import type { UserMove, UserSimulation } from './user-simulation.ts';

/** The result of a `check:` may be used for this long. */
const CHECK_FRESH_MS = 5 * SECOND;

async function toggleNeed(simulation: UserSimulation): Promise<void> {
  const { random, surroundings, model, machine } = simulation;
  const missing = random.pickAny([...surroundings.missing.keys()]);
  if (missing && random.chance(0.6)) return surroundings.bringBack(missing);
  const need = random.pick(NEEDS);
  surroundings.takeAway(need);
  // A probe that is under way may still let one job start.
  await simulation.runUntilIdle();
  if (need === 'check') await machine.clock.advance(CHECK_FRESH_MS);
  surroundings.becameKnowable(need, model.lastRunId);
}

function comeOrGo({ surroundings }: UserSimulation): void {
  surroundings.setUserThere(surroundings.userThereMs === null);
}

function sleep(simulation: UserSimulation): void {
  const { random } = simulation;
  jumpForward(
    simulation,
    random.chance(0.85) ? random.logUniform(MINUTE, DAY) : random.logUniform(DAY, 60 * DAY),
  );
}

export function setClockError(simulation: UserSimulation, errorMs: number): void {
  const { machine, trace, trueNow, clockErrorMs, model } = simulation;
  if (errorMs === clockErrorMs) return;
  trace.note(`the clock is set ${errorMs === 0 ? 'right' : 'wrong'}, to ${iso(trueNow + errorMs)}`);
  if (errorMs !== 0) trace.count('spells with a wrong clock');
  machine.jump(errorMs - clockErrorMs);
  simulation.clockErrorMs = errorMs;
  simulation.clockSettings += 1;
  simulation.time.doubtAllSoFar();
  for (const schedule of model.schedules) schedule.wasOverdueAtPause = false;
}

function spoilOrMendClock(simulation: UserSimulation): void {
  const { random, clockErrorMs } = simulation;
  const errorMs = random.chance(0.5) ? random.logUniform(MINUTE, 30 * HOUR) : random.between(31, 400) * DAY;
  setClockError(simulation, clockErrorMs === 0 ? random.pick([1, 1, -1]) * errorMs : 0);
}

export const MACHINE_MOVES: UserMove[] = [
  [5, toggleNeed],
  [3, atAnyCommit(comeOrGo)],
  [4, atAnyCommit(sleep)],
];

export const WRONG_CLOCK_MOVE: UserMove = [4, atAnyCommit(spoilOrMendClock)];
