import { mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { startWithConfig } from '../../../test/config.ts';

const config = (name: string, keys: string): string => `
queues: { held: { when: manual } }
schedules:
  ${name}: { cron: '@yearly', queue: held, ${keys} }`;

test('applying a file reaches waiting jobs, and says so of those that a removal leaves', async () => {
  const { apply, call } = await startWithConfig();
  await apply(config('backup', 'run: echo old'));
  const { id } = await call('schedules.run', { name: 'backup' });
  const command = async () => (await call('jobs.get', { id })).payload;

  const update = [{ action: 'update', name: 'backup', waitingJobs: 1 }];
  expect((await apply(config('backup', 'run: echo new'), { dryRun: true })).changes).toMatchObject(update);
  expect(await command()).toMatchObject({ command: 'echo old' });
  expect((await apply(config('backup', 'run: echo new'))).changes).toMatchObject(update);
  expect(await command()).toMatchObject({ command: 'echo new' });

  expect((await apply(config('renamed', 'run: echo new'))).changes).toMatchObject([
    { action: 'add', waitingJobs: 0 },
    { action: 'remove', waitingJobs: 1 },
  ]);
});

test('a key that its action ignores gets a warning', async () => {
  const { apply } = await startWithConfig();
  expect(await apply(config('ping', `http: 'http://127.0.0.1:1/', stdin: hello`))).toMatchObject({
    applied: true,
    warnings: ['Schedule "ping": "stdin" has no effect on a request.'],
  });
});

async function startWithDrive() {
  const hosted = await startWithConfig();
  const drive = hosted.sandbox.path('drive');
  return {
    ...hosted,
    drive,
    job: { command: 'true', queue: 'held', needs: [`path:${drive}`] },
    // A link to another file system stands for a mounted drive.
    plugIn: () => {
      rmSync(drive, { recursive: true, force: true });
      symlinkSync('/dev/shm', drive);
    },
    unplug: () => {
      rmSync(drive, { force: true });
      mkdirSync(drive);
    },
    expectHeld: async () => {
      await hosted.call('drains.start', {});
      await expect
        .poll(async () => (await hosted.call('drains.list', {}))[0]?.report)
        .toMatchObject({ completed: 0, held: 1 });
    },
  };
}

test.each(['backup', 'renamed'])(
  'a config that is applied as "%s" while its drive is away keeps the mount guard',
  async (name) => {
    const { apply, call, drive, plugIn, unplug, expectHeld } = await startWithDrive();
    const keys = `run: 'true', needs: ['path:${drive}']`;
    plugIn();
    expect((await apply(config('backup', keys))).warnings).toEqual([]);
    unplug();
    expect((await apply(config(name, keys))).warnings).toEqual([expect.stringContaining('is away')]);
    await call('schedules.run', { name });
    await expectHeld();
  },
);

test('an edit, a keyed job and a workflow that are saved while the drive is away keep the guard', async () => {
  const { call, drive, job, plugIn, unplug } = await startWithDrive();
  await call('queues.set', { name: 'held', when: 'manual' });
  plugIn();
  await call('schedules.add', { name: 's', cron: '@yearly', job });
  unplug();
  await call('schedules.edit', { name: 's', job: { ...job, timeoutMs: 1000 } });
  await call('schedules.run', { name: 's' });
  await call('jobs.add', { ...job, key: 'k' });
  await call('workflows.start', { text: `steps: [{ run: 'true', queue: held, needs: ['path:${drive}'] }]` });
  await call('drains.start', {});
  await expect
    .poll(async () => (await call('drains.list', {}))[0]?.report)
    .toMatchObject({ completed: 0, held: 3 });
});

test('a former mount point that is marked as an ordinary folder gets no warning', async () => {
  const { call, drive, job, plugIn, unplug } = await startWithDrive();
  await call('queues.set', { name: 'held', when: 'manual' });
  plugIn();
  await call('schedules.add', { name: 's', cron: '@yearly', job });
  unplug();
  writeFileSync(`${drive}/.lull-no-drive`, '');
  expect((await call('schedules.edit', { name: 's', job })).warnings).toEqual([]);
});
