import { DAY, isUnfinished, MINUTE, SECOND } from '../../../src/contract/index.ts';
import { FAULT_MOVES } from '../common/fault-moves.ts';
import { playMoves } from '../common/play-moves.ts';
import { waitUntilNone } from '../common/wait-until-none.ts';
import { checkBatches, findOutdatedBatch, findUndoneFile, findUnwatchedFile } from './batch-checks.ts';
import { addBatch, BATCH_MOVES, followFolder, startPass } from './batch-moves.ts';
import { define, definitionOf, specOf } from './definitions.ts';
import { DISMISS_MOVE } from './dismiss-moves.ts';
import { EDIT_MOVES } from './edit-moves.ts';
import { FILE_MOVES } from './file-moves.ts';
import { checkOwedHooks } from './hook-model.ts';
import { checkHeldRuns, HOURS_MOVE, QUEUES_WITH_HOURS, setHours, stopLongRun } from './holding-moves.ts';
import { HOOK_MOVE } from './hook-moves.ts';
import { drain, JOB_MOVES, resumeQueue } from './job-moves.ts';
import { MACHINE_MOVES, setClockError, WRONG_CLOCK_MOVE } from './machine-moves.ts';
import { checkNotices, NOTICE_MOVES } from './notice-moves.ts';
import { checkOverview, outwaitFutureSuccesses } from './overview-checks.ts';
import { checkReceipts } from './receipt-checks.ts';
import { addSchedule, SCHEDULE_MOVES } from './schedule-moves.ts';
import { NEEDS } from './surroundings.ts';
import { resumeAll, TURN_MOVES } from './turn-moves.ts';
import { FLOOD_MOVE, KEEP_JOBS, RESTORE_MOVES } from './upkeep-moves.ts';
import type { UserMove, UserSimulation } from './user-simulation.ts';

/** A watched folder is read again every five minutes, for the changes that sent no event. */
const FINDS_FILES_MS = 7 * MINUTE;

async function stopFaults(simulation: UserSimulation): Promise<void> {
  simulation.trace.note('the faults stop');
  simulation.faults.clear();
  await waitUntilNone(simulation, () => {
    simulation.launch();
    return simulation.readyHost ? undefined : 'The host is not ready.';
  });
}

/** What is shown must be true at any moment, also amid faults and with no engine running. */
async function look(simulation: UserSimulation): Promise<void> {
  await checkOverview(simulation);
  await checkBatches(simulation);
}

/** What Lull promises to do in time, it must do once the faults stop. */
async function rest(simulation: UserSimulation): Promise<void> {
  await stopFaults(simulation);
  const drains = await simulation.read('drains.list', {});
  if (drains.every(({ endedAt }) => endedAt !== null)) simulation.model.drained.clear();
  await waitUntilNone(
    simulation,
    () => findUnwatchedFile(simulation),
    'a batch takes the right files, once',
    FINDS_FILES_MS,
  );
  await waitUntilNone(simulation, () => findOutdatedBatch(simulation), 'green means done', FINDS_FILES_MS);
  await checkHeldRuns(simulation);
  await checkOwedHooks(simulation);
  await checkNotices(simulation);
  await outwaitFutureSuccesses(simulation);
  await checkReceipts(simulation);
  await look(simulation);
}

const STOP_MOVE: UserMove = [5, (simulation) => stopFaults(simulation).then(() => stopLongRun(simulation))];

/** Gives the work all that it waits for, and checks that every job ends and every file gets done. */
async function finishAllWork(simulation: UserSimulation): Promise<void> {
  const { model, surroundings, observer, keeper } = simulation;
  await rest(simulation);
  keeper.alwaysSucceed = true;
  setClockError(simulation, 0);
  surroundings.setUserThere(false);
  for (const name of QUEUES_WITH_HOURS) await setHours(simulation, name, null);
  for (const name of observer.pausedQueues()) await resumeQueue(simulation, name);
  for (const { name } of observer.schedules()) await simulation.call('schedules.pause', { name });

  const runAll = async (): Promise<string | undefined> => {
    for (const need of NEEDS) surroundings.bringBack(need);
    await resumeAll(simulation);
    const left = model.jobs.filter(({ state }) => isUnfinished(state)).map(({ id }) => id);
    const rows = observer.jobs(Infinity, left);
    if (rows.some(({ queue }) => queue === 'manual')) await drain(simulation, 'manual');
    // A delay that was set by a clock that was ahead cannot be told from one that the user chose.
    const delayed = rows.filter(({ runAt }) => runAt > simulation.now + 10 * SECOND).map(({ id }) => id);
    if (delayed.length > 0) await simulation.call('jobs.retry', { ids: delayed, anyState: true });
    // A job that a removed batch has left waits for its folder, and has no batch through which to follow a move.
    const ofRemoved = model.jobs.filter(
      ({ file, sourceId }) => file && !model.batches.some(({ id }) => id === sourceId),
    );
    for (const { id } of ofRemoved.filter((job) => left.includes(job.id)))
      if ((await simulation.read('jobs.get', { id })).waitingFor?.includes('/folder-'))
        await simulation.call('jobs.cancel', { ids: [id] });
    const [id] = left;
    return id === undefined
      ? undefined
      : `Job ${id} waits for ${(await simulation.read('jobs.get', { id })).waitingFor}.`;
  };
  // A job that fails in the first pass may have been running since before the faults stopped.
  for (let pass = 0; pass < 2; pass += 1) {
    for (const batch of model.batches) {
      batch.haltAfter = undefined;
      await followFolder(simulation, batch);
      await startPass(simulation, batch, definitionOf(simulation, batch));
    }
    await waitUntilNone(simulation, runAll, 'all work ends', FINDS_FILES_MS);
  }
  await waitUntilNone(
    simulation,
    async () => (await runAll()) ?? findUndoneFile(simulation),
    'all work ends',
    FINDS_FILES_MS,
  );
  await checkOwedHooks(simulation);
  await checkReceipts(simulation);
  await look(simulation);
}

export async function playUser(simulation: UserSimulation): Promise<void> {
  const { random, model, trace, trueNow: start } = simulation;
  const moves: UserMove[] = [
    ...JOB_MOVES,
    ...EDIT_MOVES,
    ...SCHEDULE_MOVES,
    ...BATCH_MOVES,
    ...FILE_MOVES,
    ...MACHINE_MOVES,
    ...NOTICE_MOVES,
    ...FAULT_MOVES.filter(() => random.chance(0.6)),
    ...(random.chance(0.5) ? [WRONG_CLOCK_MOVE] : []),
    ...(random.chance(0.3) ? [FLOOD_MOVE] : []),
    ...(random.chance(0.3) ? RESTORE_MOVES : []),
    ...(random.chance(0.7) ? [HOURS_MOVE, STOP_MOVE] : []),
    ...(random.chance(0.6) ? [HOOK_MOVE] : []),
    ...(random.chance(0.6) ? TURN_MOVES : []),
    DISMISS_MOVE,
    [12, look],
    [3, rest],
  ];

  trace.note(`a user begins, in the zone ${simulation.machine.zone()}`);
  await stopFaults(simulation);
  const onReturn = (model.onReturn = random.pick(['pause', 'finish', 'interrupt']));
  await simulation.call('queues.set', { name: 'idle', idleAfterMs: 5 * SECOND, onReturn });
  await simulation.call('queues.set', { name: 'narrow', onReturn });
  await simulation.call('queues.set', { name: 'manual', when: 'manual', concurrency: 2 });
  model.records.keepJobs = KEEP_JOBS;
  await simulation.call('settings.set', { keepJobs: KEEP_JOBS, keepBackups: 0 });
  // Lull cannot know that a path is a mount point until it has seen the drive there.
  await simulation.call('jobs.add', specOf(simulation, define(simulation, { needs: ['drive'] })));
  await addSchedule(simulation);
  await addBatch(simulation);
  await playMoves(simulation, moves, random.logUniform(20, 100));
  if (!trace.failure) await finishAllWork(simulation);
  trace.count('simulated years', (simulation.trueNow - start) / (365.25 * DAY));
}
