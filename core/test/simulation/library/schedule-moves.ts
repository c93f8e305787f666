import { DAY, HOUR, MINUTE } from '../../../src/contract/index.ts';
import { makeUp } from '../../../src/features/schedules/backfill.ts';
import { scheduleContext } from '../../../src/features/schedules/context.ts';
import { addSchedule, editSchedule } from '../../../src/features/schedules/editing.ts';
import { compileWorkflow } from '../../../src/features/workflows/definition.ts';
import { workflowTask } from '../../../src/features/workflows/workflow-task.ts';
import { TIMINGS, ZONES } from '../common/occurrences.ts';
import { iso } from '../common/trace.ts';
import { ScheduleModel, type Policies } from './schedule-model.ts';
import type { Move, Simulation } from './simulation.ts';
import { TASKS, QUEUES } from './tasks.ts';
import { newPlan } from './workflow-moves.ts';

const MAX_SCHEDULES = 3;

export function addAnySchedule(simulation: Simulation): void {
  const { random, model, machine, trace } = simulation;
  if (model.schedules.size === MAX_SCHEDULES) return;
  const name = `schedule-${simulation.serial()}`;
  const [timing, pinned] = [random.pick(TIMINGS), random.chance(0.3) ? random.pick(ZONES) : null];
  const policies: Policies = {
    catchUp: random.pick(['latest', 'all', 'skip']),
    catchUpMax: random.between(1, 3),
    windowMs: random.logUniform(HOUR, 60 * DAY),
    overlap: random.pick(['allow', 'skip', 'queue', 'replace']),
  };
  const settings = { ...policies, tz: pinned, jitterMs: random.chance(0.2) ? MINUTE : null };
  const job = random.chance(0.2)
    ? { task: workflowTask, payload: { definition: compileWorkflow(newPlan(simulation, false).definition) } }
    : { task: random.pick(TASKS), payload: [], options: { queue: random.pick(QUEUES) } };
  simulation.request(`add ${name}, "${timing.cron}" ${JSON.stringify(settings)}`, ({ runtime }) => {
    addSchedule(scheduleContext(runtime), { name, expression: timing.cron, settings, job });
    model.schedules.set(name, new ScheduleModel({ name, policies, timing, pinned }, machine, trace));
  });
}

export function pauseSchedule(simulation: Simulation, schedule: ScheduleModel): void {
  simulation.request(`pause ${schedule.name}`, ({ engine }) => {
    engine.schedules.pause(schedule.name);
    schedule.paused();
  });
}

function toggle(simulation: Simulation, chosen: ScheduleModel): void {
  const paused = [...simulation.model.schedules.values()].find(({ next }) => next === null);
  if (!paused) return pauseSchedule(simulation, chosen);
  simulation.request(`resume ${paused.name}`, ({ engine }) => {
    engine.schedules.resume(paused.name);
    paused.resumed();
  });
}

function edit(simulation: Simulation, schedule: ScheduleModel): void {
  const { random } = simulation;
  const timing = random.chance(0.6) ? random.pick(TIMINGS) : schedule.timing;
  const tz = random.chance(0.3) ? random.pick([null, ...ZONES]) : schedule.pinned;
  simulation.request(`edit ${schedule.name} to "${timing.cron}" in ${tz}`, ({ runtime }) => {
    editSchedule(scheduleContext(runtime), schedule.name, { expression: timing.cron, settings: { tz } });
    schedule.edited(timing, tz);
  });
}

function backfill(simulation: Simulation, schedule: ScheduleModel): void {
  const to = simulation.now - simulation.random.logUniform(1, 10 * DAY);
  const from = to - (schedule.timing.followsClock ? 4 * HOUR : DAY);
  simulation.startAsync(`backfill ${schedule.name} from ${iso(from)} to ${iso(to)}`, ({ engine }) => {
    schedule.mayBackfill(from, to);
    return engine.schedules.backfill(schedule.name, { from, to });
  });
}

function makeUpRange(simulation: Simulation, schedule: ScheduleModel): void {
  const range = simulation.random.pickAny(simulation.observer.ledger(schedule.name).ranges.slice(-3));
  if (!range) return;
  simulation.startAsync(`make up ${schedule.name} up to ${iso(range.last)}`, ({ runtime }) => {
    schedule.mayMakeUp(range, 2);
    return makeUp(scheduleContext(runtime), range.id, 2);
  });
}

const onAny =
  (move: (simulation: Simulation, schedule: ScheduleModel) => void) =>
  (simulation: Simulation): void => {
    const schedule = simulation.random.pickAny([...simulation.model.schedules.values()]);
    if (schedule) move(simulation, schedule);
  };

export const SCHEDULE_MOVES: Move[] = [
  [2, addAnySchedule],
  [2, onAny(toggle)],
  [1, onAny(edit)],
  [1, onAny(backfill)],
  [1, onAny(makeUpRange)],
];
