import { DAY, HOUR, MINUTE, SECOND } from '../../src/contract/index.ts';
import type { Trap } from './faults.ts';
import { nextChange, ZONES } from './occurrences.ts';
import type { Move, Simulation } from './simulation.ts';
import { iso } from './trace.ts';

// Past ten years a missed range is no longer counted exactly.
const LAST_DAY = Date.parse('2036-01-01T00:00:00Z');

/** A sleep of which the system may tell, or a clock that is set forward. */
export function leap({ dice, machine, processes, trace, now }: Simulation, ms: number): void {
  const host = dice.chance(0.5) && processes.host?.state === 'ready' ? processes.host : undefined;
  trace.note(`${host ? 'the machine sleeps until' : 'the clock jumps to'} ${iso(now + ms)}`);
  trace.count('sleeps and jumps forward');
  host?.sleepMonitor.hint('suspend');
  machine.jump(ms);
  if (host?.alive) host.sleepMonitor.hint('resume');
}

function leapAnywhere(simulation: Simulation): void {
  const { dice, now } = simulation;
  const ms = dice.chance(0.5) ? dice.span(SECOND, 10 * DAY) : dice.span(30 * DAY, 700 * DAY);
  if (now + ms < LAST_DAY) leap(simulation, ms);
}

/** Chance alone would hardly ever be awake at the moments that matter. */
function leapToBrink(simulation: Simulation): void {
  const { dice, model, machine, now } = simulation;
  const moments = dice.pick([
    () => [...model.schedules.values()].map(({ next }) => next),
    () => [...model.workflows.armings.values()].map(({ dueAt }) => dueAt),
    () => model.jobs.unfinished.map(({ seen }) => seen?.runAt),
    () => [(nextChange(machine.zone(), now) ?? 0) + dice.between(-2, 2) * 30 * MINUTE],
  ])();
  const at = (dice.pickAny(moments) ?? 0) - dice.pick([0, 1, 500, 3 * SECOND]);
  if (at > now && at < LAST_DAY) leap(simulation, at - now);
}

function setClockBack({ dice, machine, model, trace, now }: Simulation): void {
  const ms = dice.chance(0.6) ? dice.span(10, 3 * HOUR) : dice.span(HOUR, 400 * DAY);
  trace.note(`the clock is set back to ${iso(now - ms)}`);
  trace.count('clocks set back');
  machine.jump(-ms);
  model.jobs.clockSetBack();
}

function travel({ dice, machine, trace }: Simulation): void {
  machine.currentZone = dice.pick(ZONES.filter((zone) => zone !== machine.zone()));
  trace.note(`the zone becomes ${machine.zone()}`);
  trace.count('zone changes');
}

function recover(simulation: Simulation): void {
  simulation.begin('recover', ({ engine }) => engine.recover());
}

const setTrap = ({ dice, faults }: Simulation, trap: Trap): void => faults.set(dice.span(1, 20), trap);

const atAnyCommit =
  (move: (simulation: Simulation) => void) =>
  (simulation: Simulation): void =>
    simulation.dice.chance(0.6)
      ? move(simulation)
      : setTrap(simulation, { type: 'call after', call: () => move(simulation) });

function fillDisk({ dice, faults, machine, trace }: Simulation): void {
  trace.note('the disk fills');
  faults.diskFull = true;
  machine.clock.after(dice.span(100, 40 * SECOND), () => (faults.diskFull = false));
}

function reboot(simulation: Simulation): void {
  for (const process of simulation.alive) process.crash('with the machine');
  simulation.machine.reboot();
}

function stop({ dice, alive }: Simulation): void {
  dice
    .pickAny(alive.filter(({ state }) => state === 'ready'))
    ?.stop(dice.pick(['leave', 'wait', 'interrupt']));
}

/** One round of a program that uses the library beside the host. */
function actAsGuest(simulation: Simulation): void {
  simulation.launch('guest');
  const { guest } = simulation.processes;
  simulation.begin('tick schedules', ({ engine }) => engine.schedules.tick(), guest);
  simulation.begin('tick workflows', ({ engine }) => engine.workflows.tick(), guest);
  simulation.begin('drain', ({ engine }) => engine.drain(), guest);
}

export const LEAPS: Move[] = [
  [8, atAnyCommit(leapAnywhere)],
  [6, leapToBrink],
];

/** Each seed has only some of these, since one kind of trouble can hide another. */
export const UPSETS: Move[] = [
  [4, (simulation) => setTrap(simulation, { type: simulation.dice.pick(['crash before', 'crash after']) })],
  [1, ({ dice, alive }) => dice.pickAny(alive)?.crash('between commits')],
  [1, reboot],
  [1, stop],
  [6, (simulation) => setTrap(simulation, { type: 'failed write' })],
  [2, ({ dice, faults }) => faults.set(dice.between(1, 2), { type: 'failed part' })],
  [2, fillDisk],
  [4, atAnyCommit(setClockBack)],
  [3, atAnyCommit(travel)],
  [4, atAnyCommit(recover)],
  [6, actAsGuest],
];
