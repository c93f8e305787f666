import { execFileSync, spawn } from 'node:child_process';
import Database from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import { Trial } from '../../test/crashes/trial.ts';
import { createSandbox } from '../../test/world.ts';
import { catalogFile } from '../catalog/backup-files.ts';

const LONG_MS = 240_000;

async function begin(seed: number) {
  const sandbox = createSandbox();
  const trial = new Trial(sandbox, seed);
  onTestFinished(() => trial.load.stop());
  await trial.begin();
  const isLongJobRunning = (): boolean =>
    sandbox.processes().some(({ command }) => command.endsWith(' long '));
  await expect.poll(isLongJobRunning).toBe(true);
  return { sandbox, trial };
}

test(
  'kills of the engine, the keeper or both lose no job, run none twice at once and leave no process',
  async () => {
    const { trial } = await begin(1);
    for (const victim of ['engine', 'keeper', 'both', 'both', 'engine', 'engine', 'engine'] as const)
      await trial.strike([victim]);
    await trial.settle();
    const { faults, kills } = await trial.examine();
    expect(faults).toEqual([]);
    expect(kills.map(({ victim }) => victim)).toContain('keeper');
  },
  LONG_MS,
);

test(
  'the crash run finds a job that is lost, one that is repeated, one that runs twice at once, and a stray',
  async () => {
    const { sandbox, trial } = await begin(2);
    await trial.settle();
    const [lost, repeated, doubled] = trial.load.orders.filter(
      ({ accepted, exitCode }) => accepted && exitCode === 0,
    );
    if (!lost || !repeated || !doubled) throw new Error('Too few jobs were accepted.');

    const db = new Database(catalogFile(sandbox.home));
    db.prepare('DELETE FROM jobs WHERE name = ?').run(lost.tag);
    db.close();
    const again = `sh job.sh ${repeated.tag} 0 0 plain`;
    // Under a parent of its own, which stands for a keeper that was not killed.
    execFileSync('sh', ['-c', `${again}; true`], { cwd: sandbox.work });
    execFileSync('flock', [`locks/${doubled.tag}`, 'sh', 'job.sh', doubled.tag, '0', '0', 'plain'], {
      cwd: sandbox.work,
    });
    await expect.poll(() => sandbox.processes()).toEqual([]);
    const { pid } = spawn('sleep', ['600'], { env: sandbox.env });

    const { faults } = await trial.examine(0);
    expect(faults).toEqual(
      expect.arrayContaining([
        `${lost.tag} was accepted, and is lost`,
        `${repeated.tag} was repeated, though its keeper was not killed`,
        `${doubled.tag} ran twice at once`,
        `Process ${pid} is a stray: sleep 600 `,
      ]),
    );
  },
  LONG_MS,
);
