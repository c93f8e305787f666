import { MINUTE, SECOND } from '../../../src/contract/index.ts';
import { waitUntilNone } from '../common/wait-until-none.ts';
import { define, specOf } from './definitions.ts';
import type { Command } from './fake-keeper.ts';
import { inventHours, textOfHours, type Hours } from './hours.ts';
import { NEEDS } from './surroundings.ts';
import type { UserMove, UserSimulation } from './user-simulation.ts';

/** One heartbeat, or the longest wait of a timer that is being retried. */
const STOPS_WITHIN_MS = 35 * SECOND;
/** A need that has flapped holds its job back for up to five minutes. */
const CONTINUES_WITHIN_MS = 6 * MINUTE;

export const QUEUES_WITH_HOURS = ['narrow', 'idle'] as const;

export async function setHours(simulation: UserSimulation, name: string, hours: Hours | null): Promise<void> {
  const { records } = simulation.model;
  // A call that fails may have taken effect, so the hours stay unknown until they are set again.
  records.hours.set(name, 'unknown');
  const saved = await simulation.call('queues.set', { name, hours: hours ? [textOfHours(hours)] : [] });
  if (saved) records.hours.set(name, hours);
}

function changeHours(simulation: UserSimulation): Promise<void> {
  const { random, machine, now } = simulation;
  const hours = random.chance(0.6) ? inventHours(random, machine.zone(), now) : null;
  return setHours(simulation, random.pick(QUEUES_WITH_HOURS), hours);
}

/** Why a command must not be working. Null if it may. */
function whyToStop(simulation: UserSimulation, command: Command): string | null {
  const { model, surroundings } = simulation;
  const definition = model.definitionOf(command);
  if (!definition) return null;
  if (model.turns.isPaused(command) === true) return 'its user has paused it';
  const { needs, during, queue } = definition;
  const lapsed = during && needs.find((need) => surroundings.missing.has(need));
  if (lapsed) return `its ${lapsed} need is missing`;
  const yields = model.onReturn !== 'finish' && !command.wasDrained && !model.turns.mayBeForced(command);
  return yields && model.isOutsideHours(queue) === true ? 'its hours are closed' : null;
}

function findUnstopped(simulation: UserSimulation, commands: Command[]): string | undefined {
  for (const command of commands.filter((each) => simulation.keeper.isWorking(each))) {
    const why = whyToStop(simulation, command);
    if (why) return `Run ${command.runId} works on, and ${why}.`;
  }
  return undefined;
}

function findForgotten(simulation: UserSimulation, commands: Command[]): string | undefined {
  const { keeper, model } = simulation;
  const forgotten = commands.find((command) => {
    const queue = model.definitionOf(command)?.queue ?? 'default';
    const mayBeHeld =
      model.turns.isPaused(command) !== false || queue === 'idle' || model.isOutsideHours(queue) !== false;
    return keeper.isPaused(command) && !mayBeHeld && !whyToStop(simulation, command);
  });
  return forgotten && `Run ${forgotten.runId} stays paused for no reason.`;
}

/** Call once the faults have stopped. */
export async function checkHeldRuns(simulation: UserSimulation): Promise<void> {
  const commands = simulation.keeper.running;
  await waitUntilNone(
    simulation,
    () => findUnstopped(simulation, commands),
    'a run gives way, and goes on',
    STOPS_WITHIN_MS,
  );
  await waitUntilNone(
    simulation,
    () => findForgotten(simulation, commands),
    'a run gives way, and goes on',
    CONTINUES_WITHIN_MS,
  );
}

/** Starts a long command, and takes its need away or closes its hours. */
export async function stopLongRun(simulation: UserSimulation): Promise<void> {
  const { random, surroundings, machine, model } = simulation;
  const need = random.pick([...NEEDS, 'ac', 'check'] as const);
  const definition = define(simulation, { queue: 'narrow', needs: [need], during: true, isLong: true });
  surroundings.bringBack(need);
  await setHours(simulation, 'narrow', null);
  await simulation.call('jobs.add', specOf(simulation, definition));
  await machine.clock.advance(3 * SECOND);
  const causes: string[] = random.pick([['need'], ['hours'], ['need', 'hours'], ['need', 'hours']]);
  if (causes.includes('need')) surroundings.takeAway(need);
  if (causes.includes('hours'))
    await setHours(simulation, 'narrow', inventHours(random, machine.zone(), simulation.now));
  await machine.clock.advance(random.logUniform(SECOND, 2 * MINUTE));
  await checkHeldRuns(simulation);
  // The other cause must go on holding the run.
  if (random.chance(0.5)) surroundings.bringBack(need);
  else if (model.records.hours.get('narrow')) await setHours(simulation, 'narrow', null);
  await machine.clock.advance(3 * SECOND);
  await checkHeldRuns(simulation);
}

export const HOURS_MOVE: UserMove = [5, changeHours];
