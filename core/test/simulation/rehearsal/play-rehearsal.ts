import { DAY, HOUR, MINUTE, SECOND } from '../../../src/contract/index.ts';
import { scheduleContext } from '../../../src/features/schedules/context.ts';
import { addSchedule } from '../../../src/features/schedules/editing.ts';
import { jumpForward, reboot } from '../common/fault-moves.ts';
import { nextChange, occurrences, TIMINGS, ZONES } from '../common/occurrences.ts';
import { iso } from '../common/trace.ts';
import { compare, type Planned } from './compare.ts';
import { instant, type RehearsalSimulation } from './rehearsal-simulation.ts';

const SCHEDULES = 6;
const GRID_MINUTES = [19, 47, 90, 420, 1440];

/** Under overlap `skip`, a job that a crash left unfinished costs a later run, which a rehearsal says it leaves out. */
function add(simulation: RehearsalSimulation, name: string, until: number, maySkip: boolean): Planned {
  const { random, machine, host, trace, now } = simulation;
  const tz = random.chance(0.5) ? random.pick(ZONES) : undefined;
  const zone = tz ?? machine.zone();
  const settings: Planned['settings'] = {
    catchUp: random.pick(['latest', 'all', 'skip']),
    windowMs: random.pick([30 * DAY, 30 * DAY, 9 * HOUR, 100 * MINUTE]),
    catchUpMax: random.between(2, 10),
    overlap: random.pickAny([undefined, undefined, 'allow', maySkip ? 'skip' : undefined] as const),
  };
  const timing = random.chance(0.7) ? random.pick(TIMINGS) : null;
  const minutes = random.pick(GRID_MINUTES);
  const expression = timing?.cron ?? `@every ${minutes}m`;
  trace.note(`add ${name}: ${expression} in ${zone}, ${JSON.stringify(settings)}`);
  addSchedule(scheduleContext(host.runtime), {
    name,
    expression,
    settings: { ...settings, tz },
    job: { task: instant, payload: null },
  });
  const onGrid = (step: number): number => now - (now % SECOND) + step * minutes * MINUTE;
  const times = timing
    ? occurrences(timing, zone, now, until)
    : Array.from({ length: Math.floor((until - now) / (minutes * MINUTE)) }, (_, index) => onGrid(index + 1));
  return { name, zone, settings, times };
}

/** The clock waits at each occurrence, or it would run on while the engine is still firing. */
async function stayUp(simulation: RehearsalSimulation, times: number[], ms: number): Promise<void> {
  const { machine, host, now } = simulation;
  for (const at of [...times.filter((time) => time > now && time < now + ms), now + ms]) {
    await machine.clock.advance(at - simulation.now);
    if (host.alive) await simulation.runUntilIdle();
  }
}

async function beAbsent(simulation: RehearsalSimulation, ms: number): Promise<void> {
  const { random, machine, host, absences, trace, now } = simulation;
  const how = host.alive ? random.pick(['sleep', 'sleep', 'sleep', 'stop', 'crash', 'reboot']) : 'crash';
  if (how === 'sleep') jumpForward(simulation, ms);
  else {
    if (how === 'stop') host.stop('wait');
    else if (how === 'crash') host.crash('between commits');
    else reboot(simulation);
    while (host.alive && !trace.failure) await machine.clock.advance(0);
    trace.note(`nothing runs until ${iso(now + ms)}`);
    machine.jump(ms);
    simulation.launch();
  }
  absences.push({ from: host.exitedAt ?? now, to: simulation.now });
  await simulation.runUntilIdle();
}

/** Lives through weeks that have a clock change, and then rehearses each schedule on them. */
export async function playRehearsal(simulation: RehearsalSimulation): Promise<void> {
  const { random, machine, faults, trace } = simulation;
  const days = random.between(12, 27);
  const change = nextChange(machine.zone(), simulation.now) ?? nextChange('Europe/Berlin', simulation.now);
  machine.jump((change ?? simulation.now) - random.between(2 * DAY, 10 * DAY) - simulation.now);
  const end = simulation.now + days * DAY;
  simulation.launch();
  await simulation.runUntilIdle();

  const crashesInCommits = random.chance(0.5);
  const planned = Array.from({ length: SCHEDULES }, (_, index) =>
    add(simulation, `s${index}`, end + 3 * DAY, !crashesInCommits),
  );
  const times = [...new Set(planned.flatMap((each) => each.times))].sort((a, b) => a - b);
  while (simulation.now < end && !trace.failure) {
    // Long enough to notice a wake, and to catch up.
    await stayUp(simulation, times, 20 * SECOND);
    if (crashesInCommits && random.chance(0.1))
      faults.set(random.logUniform(1, 100), { type: random.pick(['crash before', 'crash after']) });
    // Each heartbeat is a commit, so this machine is up for less of the day than most.
    await stayUp(
      simulation,
      times,
      random.chance(0.3) ? random.between(0, 3 * MINUTE) : random.between(10 * MINUTE, 45 * MINUTE),
    );
    faults.clear();
    const ms = random.chance(0.2) ? random.logUniform(10 * SECOND, HOUR) : random.logUniform(HOUR, 2 * DAY);
    const due = times.find((at) => at > simulation.now + ms + 12 * MINUTE);
    const isAimed = due !== undefined && random.chance(0.6) && due - simulation.now < 2 * DAY;
    await beAbsent(simulation, isAimed ? due - simulation.now - random.between(0, 12 * MINUTE) : ms);
  }
  await stayUp(simulation, times, 6 * MINUTE);
  for (const each of planned) compare(simulation, each, days - 2);
}
