import { once } from 'node:events';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startHosted } from '../../test/hosted.ts';
import { createSandbox, createWorld, fillDisk, note, START } from '../../test/world.ts';
import { Connection } from '../client/connection.ts';
import { engineSocket } from '../client/home.ts';
import { HOUR, type Topic } from '../contract/index.ts';
import { serveQueues } from '../features/jobs/serve-queues.ts';
import { connectTo } from '../platform/ipc/local-socket.ts';
import { createTestClock } from '../timers/test-clock.ts';
import { Host } from './host.ts';
import { tryLock } from './lock.ts';
import { serveOnce } from './ownership.ts';

test('one host owns a folder, however long its path, and the next one finds it', async () => {
  const sandbox = createSandbox();
  const home = join(sandbox.root, 'ü'.repeat(100));
  await startHosted({ home }, sandbox);
  expect(tryLock(home)).toBeNull();
  const second = await Host.startOrConnect({ home, kind: 'desktop' });
  const reply = 'connection' in second && (await second.connection.request('status', {}));
  expect(reply).toMatchObject({ value: { engine: { host: 'headless', pid: process.pid } } });
});

test('a starting host waits for a command that opened the folder for one request, which is not shown as the engine', async () => {
  const sandbox = createSandbox();
  const served = serveOnce({ home: sandbox.home }, 'status', {});
  const { call } = await startHosted({}, sandbox);
  expect(await served).toMatchObject({ value: { engine: null } });
  expect((await call('status', {})).engine).not.toBeNull();
});

test('changes are pushed to clients after the commit, at most every 100 ms', async () => {
  const clock = createTestClock(START);
  const { call, host, sandbox } = await startHosted({ clock });
  await clock.advance(1000);
  const connection = await Connection.open(sandbox.home);
  await connection?.request('status', {});
  const overSocket = new Promise<Topic[]>((resolve) => connection && (connection.onTopics = resolve));
  const pushedAt: number[] = [];
  host.changes.subscribe((topics) => topics.includes('queues') && pushedAt.push(clock.now() - START));
  for (let change = 0; change < 25; change += 1) {
    await call('queues.set', { name: `q${change}` });
    await clock.advance(10);
  }
  expect(pushedAt).toEqual([1000, 1100, 1200]);
  expect(await overSocket).toContain('queues');
});

test('a wake from sleep causes one recovery, whether the system reports it twice or not at all', async () => {
  const clock = createTestClock(START);
  const { call, host } = await startHosted({ clock });
  const causes = async (): Promise<string[]> =>
    (await call('recoveries.list', {})).items.map(({ cause }) => cause);
  clock.jump(HOUR);
  host.notePowerEvent('resume');
  await clock.advance(10);
  host.notePowerEvent('resume');
  await clock.advance(60_000);
  expect(await causes()).toEqual(['wake', 'start']);
  clock.jump(HOUR);
  await clock.advance(15_000);
  expect(await causes()).toEqual(['wake', 'wake', 'start']);
});

test('when the disk fills the engine reports it, and resumes by itself once there is room', async () => {
  const { engine, runtime, clock } = createWorld();
  engine.handle(note, () => {});
  engine.enqueue(note, 'a');
  const makeRoom = fillDisk(runtime);
  serveQueues(runtime, { claimableUpTo: (_queue, now) => now, recordJobStart: () => {} });
  await clock.advance(60_000);
  expect(runtime.timers.list().find(({ label }) => label === 'queues')).toMatchObject({
    condition: 'retrying',
    lastError: expect.stringContaining('the disk is full'),
  });
  makeRoom();
  await clock.advance(30_000);
  expect(engine.job(1).state).toBe('succeeded');
  expect(runtime.timers.list().filter((timer) => timer.failureStreak > 0)).toEqual([]);
});

test('a client that sends invalid JSON is disconnected, and an invalid request gets an error with the cause', async () => {
  const { host, sandbox } = await startHosted();
  const socket = await connectTo(engineSocket(sandbox.home));
  if (socket) await once(socket.resume().end('not json\n'), 'close');
  expect(await host.api('constructor', {})).toMatchObject({ error: { code: 'invalid' } });
  expect(await host.api('jobs.add', { command: 'true', attempts: 0 })).toMatchObject({
    error: { code: 'invalid', message: expect.stringContaining('attempts must be at least 1') },
  });
});
