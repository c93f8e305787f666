import { join } from 'node:path';
import { MINUTE, toIso } from '../../../src/contract/index.ts';
import { define, specOf } from './definitions.ts';
import type { UserMove, UserSimulation } from './user-simulation.ts';

/** The least that the settings allow. */
export const KEEP_JOBS = 100;

/** Fills the history with the jobs of one schedule, by a backfill that the user then cancels. */
async function floodHistory(simulation: UserSimulation): Promise<void> {
  const { model, now } = simulation;
  if (model.records.jobs.size > 2 * KEEP_JOBS) return;
  const name = `noisy-${simulation.serial()}`;
  const job = specOf(
    simulation,
    define(simulation, { sourceId: simulation.serial(), queue: 'manual', needs: [] }),
  );
  await simulation.call('schedules.add', { name, cron: '* * * * *', job });
  await simulation.call('schedules.backfill', {
    name,
    from: toIso(now - KEEP_JOBS * MINUTE),
    to: toIso(now),
  });
  await simulation.call('jobs.cancel', { filter: { schedule: name } });
  await simulation.call('schedules.remove', { name });
  // A change of the settings starts a round of pruning.
  await simulation.call('settings.set', { keepJobs: KEEP_JOBS });
}

async function backUp(simulation: UserSimulation): Promise<void> {
  const name = `backup-${simulation.serial()}.db`;
  const made = await simulation.call('backups.create', { file: join(simulation.root, name) }, 'backups');
  if (!made) simulation.backups.delete(name);
}

async function resumeRestored(simulation: UserSimulation): Promise<void> {
  const { model } = simulation;
  model.records.pausedQueues.clear();
  await simulation.call('backups.resume', {});
  for (const schedule of model.schedules)
    schedule.watchedSince = Math.max(schedule.watchedSince, simulation.now);
}

async function restore(simulation: UserSimulation): Promise<void> {
  const { random, backups, root } = simulation;
  const name = random.pickAny([...backups.keys()]);
  if (!name) return backUp(simulation);
  await simulation.call('backups.restore', { file: join(root, name) }, 'restores');
  if (random.chance(0.8)) await resumeRestored(simulation);
}

export const FLOOD_MOVE: UserMove = [2, floodHistory];

export const RESTORE_MOVES: UserMove[] = [
  [1, backUp],
  [2, restore],
];
