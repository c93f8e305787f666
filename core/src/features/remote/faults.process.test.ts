import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { startHosted } from '../../../test/hosted.ts';
import { startRemoteHost } from '../../../test/remote.ts';
import { isAlive, until } from '../../../test/sandbox.ts';
import { HOUR } from '../../contract/index.ts';
import { createTestClock } from '../../timers/test-clock.ts';

const ENDLESS_AT_FIRST = '[ -e pid ] || { echo $$ > pid; exec sleep 600; }';

/** A proxy to Redis that can drop all traffic, like a broken network. */
async function startProxy(port: number) {
  const sockets: Socket[] = [];
  let cut = false;
  const server = createServer((near) => {
    const far = connect(port, '127.0.0.1');
    for (const [from, to] of [
      [near, far],
      [far, near],
    ] as const) {
      sockets.push(from);
      from.on('error', () => {}).on('data', (bytes) => cut || to.write(bytes));
    }
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const restore = () => {
    cut = false;
    for (const socket of sockets.splice(0)) socket.destroy();
  };
  onTestFinished(() => {
    server.close();
    restore();
  });
  return {
    url: `redis://127.0.0.1:${(server.address() as AddressInfo).port}`,
    cut: () => (cut = true),
    restore,
  };
}

async function startWithTestClock() {
  const clock = createTestClock(Date.now());
  const hosted = await startRemoteHost({ clock });
  const after = <Value>(ms: number, read: () => Promise<Value>) =>
    expect.poll(() => clock.advance(ms).then(read));
  return { ...hosted, clock, after };
}

test('a stopping worker finishes its job and takes no other', async () => {
  const { send, addWorker, finished, job, pid, remote, sandbox } = await startRemoteHost();
  const worker = await addWorker('one');
  const [first, second] = [await send(`echo $$ > pid; ${until('go')}`), await send('true')];
  await pid();
  worker.process.kill();
  await expect.poll(remote).toMatchObject({ workers: [{ state: 'stopping' }] });
  sandbox.write('go');
  expect(await worker.exited).toEqual([0, null]);
  expect(await finished(first)).toMatchObject({ state: 'succeeded' });
  expect(await job(second)).toMatchObject({ waitingFor: 'a worker' });
  await expect.poll(remote).toMatchObject({ workers: [] });
});

test('on a second signal, a worker hands its job back without using an attempt', async () => {
  const { send, addWorker, finished, pid } = await startRemoteHost();
  const worker = await addWorker('one');
  const id = await send(ENDLESS_AT_FIRST);
  const command = await pid();
  worker.process.kill('SIGINT');
  await expect.poll(worker.printed).toContain('Finishing 1 job');
  worker.process.kill('SIGINT');
  await worker.exited;
  expect(isAlive(command)).toBe(false);

  await addWorker('two');
  expect(await finished(id)).toMatchObject({
    attempts: 1,
    runs: [
      { worker: 'one', outcome: 'interrupted' },
      { worker: 'two', outcome: 'succeeded' },
    ],
  });
});

test("a killed worker's command is ended, and the job continues elsewhere from its carry", async () => {
  const { send, addWorker, job, pid, redis, after, call } = await startWithTestClock();
  const worker = await addWorker('one');
  const id = await send(`echo "$WHERE" >> "$LULL_CARRY"; ${ENDLESS_AT_FIRST}`);
  await after(100, () => job(id)).toMatchObject({ worker: 'one' });
  const command = await pid();
  await expect.poll(() => redis.send('KEYS', 'lull:carry:*')).not.toBe('');
  worker.process.kill('SIGKILL');
  await expect.poll(() => isAlive(command)).toBe(false);

  await after(2000, async () => (await job(id)).runs[0]).toMatchObject({
    outcome: 'lost',
    reason: 'Its worker, one, stopped responding',
  });
  const { startedAt, endedAt } = (await job(id)).runs[0] ?? {};
  expect(Date.parse(String(endedAt)) - Date.parse(String(startedAt))).toBeGreaterThan(65_000);
  await addWorker('two');
  await after(100, () => job(id)).toMatchObject({ state: 'succeeded', carry: 'one\ntwo\n' });
  expect((await call('recoveries.list', {})).items[0]).toMatchObject({ cause: 'worker', reclaimed: 1 });
});

test('the time for which the engine slept does not count against a run', async () => {
  const { send, addWorker, job, sandbox, clock, after, call } = await startWithTestClock();
  const worker = await addWorker('one');
  const id = await send(until('go'));
  await after(100, () => job(id)).toMatchObject({ worker: 'one' });
  // With no new heartbeat, only the rule under test keeps the run open.
  worker.process.kill('SIGSTOP');
  clock.jump(8 * HOUR);
  const wokeAt = clock.now();
  await after(500, async () => clock.now() - wokeAt).toBeGreaterThan(20_000);
  await call('recoveries.run', {});
  worker.process.kill('SIGCONT');
  sandbox.write('go');
  await after(100, () => job(id)).toMatchObject({ state: 'succeeded', runs: [{ outcome: 'succeeded' }] });
});

test('a worker that is cut off ends its command before the job starts elsewhere', async () => {
  const { send, addWorker, finished, pid, redis, remote, output } = await startRemoteHost();
  const proxy = await startProxy(redis.port);
  await addWorker('one', { url: proxy.url, flags: ['--lease', '3s'] });
  const id = await send(
    `[ -e pid ] && ! kill -0 "$(cat pid)" 2>/dev/null && echo alone; ${ENDLESS_AT_FIRST}`,
  );
  await pid();
  await expect.poll(remote).toMatchObject({ workers: [{ running: 1 }] });
  proxy.cut();
  await addWorker('two', { flags: ['--lease', '3s'] });
  const settled = await finished(id);
  expect(settled.runs).toMatchObject([{ outcome: 'lost' }, { worker: 'two', outcome: 'succeeded' }]);
  expect(await output(id)).toBe('alone\n');

  // The first worker's result now arrives, with the token of a run that has ended.
  proxy.restore();
  await expect.poll(remote).toMatchObject({ lastRefusal: expect.stringContaining('came late') });
  expect(await finished(id)).toEqual(settled);
});

test("a worker that loses BullMQ's lock ends its command", async () => {
  const { send, addWorker, finished, pid, redis } = await startRemoteHost();
  await addWorker('one', { flags: ['--lease', '3s'] });
  const id = await send(ENDLESS_AT_FIRST, { onCrash: 'fail' });
  const command = await pid();
  await redis.send('DEL', await redis.send('KEYS', '*:lock'));
  expect(await finished(id)).toMatchObject({
    state: 'failed',
    reason: expect.stringContaining('lost its lock'),
  });
  expect(isAlive(command)).toBe(false);
});

test('when Redis is flushed, a waiting job is sent again without using an attempt, unless it is not safe to repeat', async () => {
  const { send, job, redis, after } = await startWithTestClock();
  const [safe, unsafe] = [await send('true'), await send('true', { onCrash: 'fail' })];
  await after(100, () => redis.send('ZCARD', 'lull:jobs:away:prioritized')).toBe('2');
  await redis.send('FLUSHALL');
  await after(2000, () => job(unsafe)).toMatchObject({
    state: 'failed',
    reason: expect.stringContaining('Redis no longer had it'),
  });
  await after(100, () => job(safe)).toMatchObject({
    attempts: 1,
    runs: [{ outcome: 'unstarted' }, { outcome: null }],
  });
});

test('while Redis is down, jobs stay pending with the reason and a drain ends; the jobs run when it is back', async () => {
  const { call, send, addWorker, job, finished, redis, remote } = await startRemoteHost();
  await addWorker('one');
  await redis.stop();
  await expect.poll(remote).toMatchObject({
    state: 'down',
    problem: expect.stringContaining(`Redis at ${redis.url} cannot be reached (ECONNREFUSED)`),
  });
  const id = await send('true');
  await call('drains.start', {});
  await expect.poll(async () => (await call('drains.list', {}))[0]?.report).toMatchObject({ held: 1 });
  expect(await job(id)).toMatchObject({ state: 'pending', waitingFor: 'Redis to be reachable' });
  expect((await call('activity', {})).text).toBe('Queue "away" cannot reach Redis');
  await redis.start();
  expect(await finished(id)).toMatchObject({ state: 'succeeded', worker: 'one' });
});

test('a queue can leave a Redis that is gone for good', async () => {
  const { call, send, job, redis, remote, after } = await startWithTestClock();
  const id = await send('true');
  await after(100, () => redis.send('ZCARD', 'lull:jobs:away:prioritized')).toBe('1');
  await redis.stop();
  await call('queues.set', { name: 'away', remote: null, when: 'manual' });
  await after(2000, () => job(id)).toMatchObject({ state: 'pending', runs: [{ outcome: 'lost' }] });
  await after(2000, remote).toBeUndefined();
});

test('a job that Redis lost in a restart is sent again only as a new run', async () => {
  const { send, job, redis, after } = await startWithTestClock();
  const unsafe = await send('true', { onCrash: 'fail' });
  await after(100, () => redis.send('ZCARD', 'lull:jobs:away:prioritized')).toBe('1');
  // As after a snapshot from before the job, which a worker may have run since.
  await redis.send(
    'EVAL',
    "redis.call('DEL', 'lull:tickets:away', unpack(redis.call('KEYS', 'lull:jobs:*')))",
    '0',
  );
  await redis.stop();
  await redis.start();
  await after(2000, () => job(unsafe)).toMatchObject({ state: 'failed', runs: [{ outcome: 'lost' }] });
});

test('a restore ends and takes back what was handed over since the backup', async () => {
  const { call, host, send, addWorker, pid, redis, sandbox } = await startRemoteHost();
  const { file } = await call('backups.create', {});
  await addWorker('one');
  await send(ENDLESS_AT_FIRST);
  await send('touch ran');
  const command = await pid();
  await expect.poll(() => redis.send('HLEN', 'lull:tickets:away')).toBe('2');
  await host.stop('leave');
  expect(await sandbox.lull('restore', file)).toMatchObject({ code: 0 });

  await startHosted({}, sandbox);
  await expect.poll(() => isAlive(command)).toBe(false);
  await expect.poll(() => redis.send('KEYS', '*')).not.toMatch(/tickets|prioritized|active/);
  expect(existsSync(sandbox.path('ran'))).toBe(false);
});

test.each([
  ['maxmemory', 'is out of memory'],
  ['min-replicas-to-write', 'refuses writes'],
])(
  'a worker waits for a Redis that refuses writes because of %s, and drops no job',
  async (setting, words) => {
    const { host, send, addWorker, redis } = await startRemoteHost();
    const ids = [await send('true'), await send('true'), await send('true')];
    await expect.poll(() => redis.send('ZCARD', 'lull:jobs:away:prioritized')).toBe('3');
    await host.stop('leave');
    await redis.send('CONFIG', 'SET', setting, '1');
    const worker = await addWorker('one');
    await expect.poll(worker.printed).toContain(words);
    const refusals = async () =>
      Number(/(?:OOM|NOREPLICAS):count=(\d+)/.exec(await redis.send('INFO', 'errorstats'))?.[1]);
    await expect.poll(refusals).toBeGreaterThan(3);
    await redis.send('CONFIG', 'SET', setting, '0');
    for (const id of ids) await expect.poll(worker.printed).toContain(`Job ${id} succeeded`);
  },
);

test('a worker that lacks the folder says so, and pauses between the jobs that it fails', async () => {
  const { send, addWorker, finished, sandbox } = await startRemoteHost();
  const [, second, third] = [await send('true'), await send('true'), await send('true')];
  await addWorker('one', { flags: ['--map', `${sandbox.work}=${sandbox.path('unmounted')}`] });
  const [before, last] = [await finished(second), await finished(third)];
  expect(last).toMatchObject({
    state: 'failed',
    reason: expect.stringMatching(/no folder .*unmounted.*--map/),
  });
  expect(Date.parse(String(last.startedAt)) - Date.parse(String(before.startedAt))).toBeGreaterThan(900);
});

test('a notice is sent locally, even if the default queue is remote and its Redis is down', async () => {
  const { call, redis, sandbox } = await startRemoteHost();
  await redis.stop();
  await call('queues.set', { name: 'default', remote: redis.url });
  await call('notices.configure', { command: `touch '${sandbox.path('told')}'` });
  await call('notices.test', {});
  await expect.poll(() => existsSync(sandbox.path('told'))).toBe(true);
});
