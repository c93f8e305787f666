import { execFileSync, spawn } from 'node:child_process';
import Database from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import { CrashRun } from '../../test/crashes/crash-run.ts';
import { createSandbox } from '../../test/world.ts';
import { catalogFile } from '../catalog/backup-files.ts';

const LONG_MS = 240_000;

async function begin(seed: number) {
  const sandbox = createSandbox();
  const crashRun = new CrashRun(sandbox, seed);
  onTestFinished(() => crashRun.load.stop());
  await crashRun.begin();
  const isLongJobRunning = (): boolean =>
    sandbox.processes().some(({ command }) => command.endsWith(' long '));
  await expect.poll(isLongJobRunning).toBe(true);
  return { sandbox, crashRun };
}

test(
  'kills of the engine, the keeper or both lose no job, run none twice at once and leave no process',
  async () => {
    const { crashRun } = await begin(1);
    for (const victim of ['engine', 'keeper', 'both', 'both', 'engine', 'engine', 'engine'] as const)
      await crashRun.killOnce([victim]);
    await crashRun.finishWork();
    const { faults, kills } = await crashRun.audit();
    expect(faults).toEqual([]);
    expect(kills.map(({ victim }) => victim)).toContain('keeper');
  },
  LONG_MS,
);

test(
  'the crash run finds a job that is lost, one that is repeated, one that runs twice at once, and a leftover process',
  async () => {
    const { sandbox, crashRun } = await begin(2);
    await crashRun.finishWork();
    const [lost, repeated, doubled] = crashRun.load.requests.filter(
      ({ accepted, exitCode }) => accepted && exitCode === 0,
    );
    if (!lost || !repeated || !doubled) throw new Error('Too few jobs were accepted.');

    const db = new Database(catalogFile(sandbox.home));
    db.prepare('DELETE FROM jobs WHERE name = ?').run(lost.tag);
    db.close();
    const again = `sh job.sh ${repeated.tag} 0 0 plain`;
    // It runs under its own parent process, which plays a keeper that was not killed.
    execFileSync('sh', ['-c', `${again}; true`], { cwd: sandbox.work });
    execFileSync('flock', [`locks/${doubled.tag}`, 'sh', 'job.sh', doubled.tag, '0', '0', 'plain'], {
      cwd: sandbox.work,
    });
    await expect.poll(() => sandbox.processes()).toEqual([]);
    const { pid } = spawn('sleep', ['600'], { env: sandbox.env });

    const { faults } = await crashRun.audit(0);
    expect(faults).toEqual(
      expect.arrayContaining([
        `${lost.tag} was accepted, and is lost`,
        `${repeated.tag} was repeated, though its keeper was not killed`,
        `${doubled.tag} ran twice at once`,
        `Process ${pid} was left running: sleep 600 `,
      ]),
    );
  },
  LONG_MS,
);
