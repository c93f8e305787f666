import { once } from 'node:events';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmdirSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test, type TestContext } from 'vitest';
import { until } from '../../../test/sandbox.ts';
import { serve } from '../../../test/served.ts';
import { mountShare } from '../../../test/share.ts';
import { createSandbox } from '../../../test/world.ts';

async function createShare(skip: TestContext['skip']) {
  const sandbox = createSandbox();
  const share = await mountShare(sandbox);
  if (typeof share === 'string') return skip(share);
  const waiting = {
    waitReason: 'mount',
    waitingFor: `the drive or share at ${share.path} to answer`,
  } as const;
  return { sandbox, share, waiting };
}

test('with a hung share under a job, a batch, a need and a recovery, other work runs on time and the share is named', async ({
  skip,
}) => {
  const { sandbox, share, waiting } = await createShare(skip);
  mkdirSync(join(share.server, 'photos'));
  for (const name of ['a', 'b', 'c', 'd', 'e']) writeFileSync(join(share.server, 'photos', name), name);
  const before = await serve(sandbox);
  await before.call('queues.pause', { name: 'default' });
  const inFolder = await before.add({ command: 'touch made', cwd: share.path });
  const needing = [];
  for (const name of ['a', 'b', 'c', 'd', 'e'])
    needing.push(await before.add({ command: 'true', needs: [`path:${share.path}/photos/${name}`] }));
  const folder = join(share.path, 'photos');
  await before.call('batches.start', {
    name: 'photos',
    folder,
    watch: true,
    job: { command: ['cat', '{}'], queue: 'default' },
  });
  await expect.poll(() => before.call('jobs.count', { batch: 'photos' })).toMatchObject({ pending: 5 });

  // The next engine's recovery looks for the file of each of the batch's jobs.
  before.engine.kill('SIGKILL');
  await once(before.engine, 'exit');
  share.hang();
  const { call, add, expectJob, engine } = await serve(sandbox);
  expect((await call('recoveries.list', {})).items[0]).toMatchObject({
    afterCrash: true,
    reaped: 0,
    error: null,
  });
  await call('queues.resume', { name: 'default' });

  sandbox.write('here');
  await expectJob(await add({ command: 'true', needs: ['path:here', 'check:test -e here'] }), {
    state: 'succeeded',
  });
  await expectJob(await add({ command: 'sleep 600', timeoutMs: 500 }), { state: 'failed' });
  await call('schedules.add', {
    name: 'tick',
    cron: '* * * * *',
    job: { command: 'true', cwd: sandbox.work },
  });
  await expectJob((await call('schedules.run', { name: 'tick' })).id, { state: 'succeeded' });

  for (const id of [inFolder, ...needing]) await expectJob(id, { state: 'pending', attempts: 0, ...waiting });
  expect((await call('batches.get', { name: 'photos' })).waitingFor).toContain(share.path);
  const named = `The drive or share at ${share.path} does not answer.`;
  expect((await sandbox.lull('status')).stdout).toContain(named);
  expect(await sandbox.json('status')).toMatchObject({ hungMounts: [share.path] });
  expect((await sandbox.lull('show', String(inFolder))).stdout).toContain(waiting.waitingFor);
  expect((await call('doctor', {})).checks).toContainEqual(
    expect.objectContaining({ name: 'mounts', status: 'failed', message: named }),
  );
  expect(await call('metrics', {})).toContain(`lull_mount_hung{mount="${share.path}"} 1`);
  expect((await call('log.list', {})).items.map(({ event }) => event)).toContain('mount.hung');
  const threads = readdirSync(`/proc/${engine.pid}/task`);
  expect(
    threads.filter((thread) =>
      /fuse|request_wait/.test(readFileSync(`/proc/${engine.pid}/task/${thread}/wchan`, 'utf8')),
    ),
  ).toEqual([]);

  share.answer();
  for (const id of [inFolder, ...needing]) await expectJob(id, { state: 'succeeded', attempts: 1 });
  await expect.poll(() => call('jobs.count', { batch: 'photos' })).toMatchObject({ succeeded: 5, failed: 0 });
  expect(existsSync(join(share.server, 'made'))).toBe(true);
  expect((await call('status', {})).hungMounts).toEqual([]);
  expect((await call('doctor', {})).checks).toContainEqual(
    expect.objectContaining({ name: 'mounts', status: 'ok' }),
  );
});

test('a job waits if its program, interpreter, env file, check or linked folder is on the hung share', async ({
  skip,
}) => {
  const { sandbox, share, waiting } = await createShare(skip);
  writeFileSync(join(share.server, 'tool'), '#!/bin/sh\n', { mode: 0o755 });
  writeFileSync(join(share.server, 'job.env'), 'A=b\n');
  symlinkSync('/bin/sh', join(share.server, 'sh'));
  symlinkSync(share.path, sandbox.path('link'));
  const { call, add, expectJob } = await serve(sandbox);
  await call('queues.set', { name: 'default', concurrency: 1 });
  share.hang();

  const envFile = join(share.path, 'job.env');
  const ids = [
    await add({ command: [join(share.path, 'tool')] }),
    await add({ command: ['tool'], path: share.path }),
    await add({ command: [sandbox.write('script', `#!${share.path}/sh\n`, 0o755)] }),
    await add({ command: 'test "$A" = b', envFile }),
    await add({ command: 'true', cwd: share.path, needs: ['check:test -e tool'] }),
    await add({ command: 'test -e tool', cwd: sandbox.path('link') }),
  ];
  const request = await add({ http: { url: 'http://127.0.0.1/', method: 'POST' }, envFile });
  await expectJob(await add({ command: 'true' }), { state: 'succeeded' });
  for (const id of [...ids, request]) await expectJob(id, { state: 'pending', attempts: 0, ...waiting });
  await call('jobs.cancel', { ids: [request] });

  await call('drains.start', {});
  await expect
    .poll(() => call('drains.list', {}))
    .toMatchObject([{ report: { held: 6, stopped: 'drained' } }]);
  share.answer();
  for (const id of ids) await expectJob(id, { state: 'succeeded', attempts: 1 });
});

test('a running job says that its share hangs and can be cancelled, and the engine can stop', async ({
  skip,
}) => {
  const { sandbox, share, waiting } = await createShare(skip);
  const { call, add, expectJob, engine } = await serve(sandbox);
  const id = await add({ command: `touch ${sandbox.path('begun')}; ${until('never')}`, cwd: share.path });
  await expect.poll(() => existsSync(sandbox.path('begun'))).toBe(true);
  share.hang();
  await expectJob(id, { state: 'running', ...waiting });
  await call('jobs.cancel', { ids: [id] });
  await expectJob(id, { state: 'cancelled' });

  const exited = once(engine, 'exit');
  await sandbox.lull('stop');
  expect(await exited).toEqual([0, null]);
  await expect
    .poll(() => sandbox.processes().filter(({ command }) => command.includes('helper.js')))
    .toEqual([]);
});

test('once a hung share is unmounted, no job that waited for it runs in its mount point', async ({
  skip,
}) => {
  const { sandbox, share, waiting } = await createShare(skip);
  const { call, add, expectJob } = await serve(sandbox);
  share.hang();
  const ids = [
    await add({ command: 'touch nas/backup', needs: ['path:nas'] }),
    await add({ command: 'touch backup', cwd: share.path }),
  ];
  const onlySearches = await add({ command: ['true'], path: share.path });
  for (const id of [...ids, onlySearches]) await expectJob(id, { state: 'pending', ...waiting });
  share.unmount();
  await expectJob(onlySearches, { state: 'succeeded' });
  for (const id of ids)
    await expectJob(id, { state: 'pending', waitReason: 'need', waitingFor: `${share.path} to be there` });
  expect((await call('status', {})).hungMounts).toEqual([]);
  expect(readdirSync(share.path)).toEqual([]);
});

test('a need on a share is checked at each start', async ({ skip }) => {
  const { sandbox, share } = await createShare(skip);
  writeFileSync(join(share.server, 'marker'), '');
  const { call, add } = await serve(sandbox);
  await call('queues.set', { name: 'default', when: 'manual', concurrency: 1 });
  for (let job = 0; job < 12; job += 1)
    await add({ command: 'rm -f nas/marker', needs: ['path:nas/marker'] });
  await call('drains.start', {});
  await expect.poll(() => call('drains.list', {})).toMatchObject([{ report: { completed: 1, held: 11 } }]);
});

test('a backup goes to a share and is restored from it, and a hung one holds only the calls that name it', async ({
  skip,
}) => {
  const { sandbox, share } = await createShare(skip);
  const { call, add, expectJob } = await serve(sandbox);
  const file = join(share.path, 'lull.db');
  await expectJob(await add({ command: 'true' }), { state: 'succeeded' });
  const { bytes } = await call('backups.create', { file });
  expect(readdirSync(share.server)).toEqual(['lull.db']);
  expect(readFileSync(join(share.server, 'lull.db')).length).toBe(bytes);

  share.hang();
  const onShare = [
    ['backup', join(share.path, 'other.db')],
    ['restore', join(share.path, 'other.db')],
  ].map((args) => sandbox.lull(...args));
  const applied = call('config.apply', { file: join(share.path, 'conf', 'lull.yaml') }).catch(
    (error: unknown) => error,
  );
  await expectJob(await add({ command: 'true' }), { state: 'succeeded' });
  const named = `The drive or share at ${share.path} does not answer.`;
  for (const result of onShare) expect((await result).stderr).toContain(named);
  expect(await applied).toMatchObject({ message: named });

  share.answer();
  await expect.poll(async () => (await call('status', {})).hungMounts).toEqual([]);
  expect((await sandbox.lull('restore', file)).code).toBe(0);
  expect((await sandbox.json('status')).jobs).toMatchObject({ succeeded: 1 });
});

test('an engine makes backups after the folder that it was started in is deleted', async () => {
  const sandbox = createSandbox();
  const { call } = await serve(sandbox);
  rmdirSync(sandbox.work);
  const { file } = await call('backups.create', {});
  expect(existsSync(file)).toBe(true);
});
