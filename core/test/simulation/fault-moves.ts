import { DAY, HOUR, MINUTE, SECOND } from '../../src/contract/index.ts';
import type { CommitFault } from './faults.ts';
import { nextChange, ZONES } from './occurrences.ts';
import type { MoveOf, Scenario } from './scenario.ts';
import type { Move, Simulation } from './simulation.ts';
import { iso } from './trace.ts';

// Past ten years a missed range is no longer counted exactly.
const LAST_DAY = Date.parse('2036-01-01T00:00:00Z');

/** Moves the clock forward, either as a sleep that the system reports or as a silent jump. */
export function jumpForward({ random, machine, processes, trace, now }: Scenario, ms: number): void {
  const host = random.chance(0.5) && processes.host?.state === 'ready' ? processes.host : undefined;
  trace.note(`${host ? 'the machine sleeps until' : 'the clock jumps to'} ${iso(now + ms)}`);
  trace.count('sleeps and jumps forward');
  host?.sleepMonitor.handlePowerEvent('suspend');
  machine.jump(ms);
  if (host?.alive) host.sleepMonitor.handlePowerEvent('resume');
}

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

function changeZone({ random, machine, trace }: Scenario): void {
  machine.currentZone = random.pick(ZONES.filter((zone) => zone !== machine.zone()));
  trace.note(`the zone becomes ${machine.zone()}`);
  trace.count('zone changes');
}

function recover(scenario: Scenario): void {
  scenario.startAsync('recover', ({ engine }) => engine.recover());
}

const setCommitFault = ({ random, faults }: Scenario, fault: CommitFault): void =>
  faults.set(random.logUniform(1, 20), fault);

export const atAnyCommit =
  <On extends Scenario>(move: (scenario: On) => void) =>
  (scenario: On): void =>
    scenario.random.chance(0.6)
      ? move(scenario)
      : setCommitFault(scenario, { type: 'call after', call: () => move(scenario) });

function fillDisk({ random, faults, machine, trace }: Scenario): void {
  trace.note('the disk fills');
  faults.diskFull = true;
  machine.clock.after(random.logUniform(100, 40 * SECOND), () => (faults.diskFull = false));
}

function reboot(scenario: Scenario): void {
  for (const process of scenario.alive) process.crash('with the machine');
  scenario.machine.reboot();
}

function stop({ random, alive }: Scenario): void {
  random
    .pickAny(alive.filter(({ state }) => state === 'ready'))
    ?.stop(random.pick(['leave', 'wait', 'interrupt']));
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

/** Each seed uses only some of these, since one kind of fault can hide another. */
export const FAULT_MOVES: MoveOf<Scenario>[] = [
  [
    4,
    (scenario) => setCommitFault(scenario, { type: scenario.random.pick(['crash before', 'crash after']) }),
  ],
  [1, ({ random, alive }) => random.pickAny(alive)?.crash('between commits')],
  [1, reboot],
  [1, stop],
  [6, (scenario) => setCommitFault(scenario, { type: 'failed write' })],
  [2, ({ random, faults }) => faults.set(random.between(1, 2), { type: 'failed part' })],
  [2, fillDisk],
  [3, atAnyCommit(changeZone)],
  [4, atAnyCommit(recover)],
];

export const LIBRARY_FAULT_MOVES: Move[] = [
  [4, atAnyCommit(setClockBack)],
  [6, runAppRound],
];
