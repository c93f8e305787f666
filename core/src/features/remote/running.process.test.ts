import { once } from 'node:events';
import { existsSync, renameSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import { startHosted } from '../../../test/hosted.ts';
import { startRemoteHost } from '../../../test/remote.ts';
import { isAlive, until } from '../../../test/sandbox.ts';

test('a command runs on a worker, with live output, and leaves nothing in Redis', async () => {
  const { send, addWorker, job, output, finished, sandbox, remote, redis } = await startRemoteHost();
  const id = await send(`echo "on $WHERE"; ${until('go')}; echo "key: $LULL_REMOTE_KEY."`);
  await expect
    .poll(() => job(id))
    .toMatchObject({ state: 'running', waitingFor: 'a worker', startedAt: null });

  await addWorker('one', {
    flags: ['--concurrency', '2'],
    env: { LULL_REMOTE_KEY: sandbox.read('../data/remote.key') },
  });
  await expect.poll(() => output(id)).toBe('on one\n');
  expect(await job(id)).toMatchObject({ worker: 'one', waitingFor: null });
  expect(await remote()).toMatchObject({
    state: 'up',
    handedOver: 1,
    workers: [{ name: 'one', state: 'working', running: 1, slots: 2 }],
  });

  sandbox.write('go');
  expect(await finished(id)).toMatchObject({ state: 'succeeded', runs: [{ worker: 'one', exitCode: 0 }] });
  expect(await output(id)).toBe('on one\nkey: .\n');
  await expect.poll(() => redis.send('KEYS', '*')).not.toMatch(/tickets|results|output|carry|-\d+-/);
  expect(existsSync(join(sandbox.root, 'one/catalog.db'))).toBe(false);
});

test('the catalog decides retries, and carry, timeouts and cancels work as they do locally', async () => {
  const { send, addWorker, finished, call, pid } = await startRemoteHost();
  await addWorker('one', { flags: ['--concurrency', '3'] });
  const counting = await send('echo x >> "$LULL_CARRY"; [ "$LULL_ATTEMPT" = 3 ]', {
    attempts: 3,
    backoffMs: 1,
  });
  const slow = await send('sleep 600', { timeoutMs: 50 });
  const endless = await send('echo $$ > pid; exec sleep 600');

  expect(await finished(counting)).toMatchObject({ state: 'succeeded', attempts: 3, carry: 'x\nx\nx\n' });
  expect(await finished(slow)).toMatchObject({
    state: 'failed',
    reason: expect.stringContaining('Timed out'),
  });
  const running = await pid();
  await call('jobs.cancel', { ids: [endless] });
  expect(await finished(endless)).toMatchObject({ state: 'cancelled' });
  expect(isAlive(running)).toBe(false);
});

test('workflow steps, requests and scheduled jobs run on a worker', async () => {
  const { call, addWorker, finished, output, sandbox } = await startRemoteHost();
  const server = createServer((request, response) => request.pipe(response)).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  await addWorker('one');

  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const steps = [
    { name: 'first', queue: 'away', run: 'printf "from $WHERE" > "$LULL_OUTPUT"' },
    { name: 'echo', queue: 'away', http: { url, bodyFrom: 'first' } },
    { queue: 'away', run: 'cp "$LULL_STEPS" steps' },
  ];
  const { id } = await call('workflows.start', { text: JSON.stringify({ steps }), cwd: sandbox.work });
  await expect.poll(() => call('workflows.get', { id })).toMatchObject({ state: 'succeeded' });
  expect(JSON.parse(sandbox.read('steps'))).toEqual({ first: 'from one', echo: 'from one' });

  await call('schedules.add', {
    name: 'yearly',
    cron: '@yearly',
    job: { command: 'echo "$LULL_SCHEDULED_FOR"', queue: 'away' },
  });
  await call('schedules.run', { name: 'yearly' });
  expect(await finished(4)).toMatchObject({ schedule: 'yearly', worker: 'one' });
  expect(await output(4)).toMatch(/^\d{4}-.*Z\n$/);
  expect((await call('jobs.list', {})).items.map(({ worker }) => worker)).toEqual(Array(4).fill('one'));
});

test('a worker finds a batch in the folder that it maps', async () => {
  const { call, addWorker, sandbox } = await startRemoteHost();
  sandbox.write('here/a b.txt', 'the catalog has this');
  sandbox.write('there/a b.txt', 'the worker has this');
  await addWorker('one', { flags: ['--map', `${sandbox.path('here')}/=${sandbox.path('there')}`] });
  const job = { command: 'cp {} copy', cwd: sandbox.path('here'), queue: 'away' };
  await call('batches.start', { name: 'copy', folder: sandbox.path('here'), job });
  await expect.poll(() => sandbox.read('there/copy')).toBe('the worker has this');
});

test("a file that a worker has done is recognised when it moves, and the worker's inode is not sent", async () => {
  const { call, addWorker, sandbox } = await startRemoteHost();
  sandbox.write('in/a');
  await addWorker('one');
  const spec = { name: 'in', folder: sandbox.path('in'), job: { command: 'true', queue: 'away' } };
  await call('batches.start', spec);
  await expect.poll(() => call('batches.get', { name: 'in' })).toMatchObject({ done: 1 });
  renameSync(sandbox.path('in/a'), sandbox.path('in/b'));
  await call('batches.start', spec);
  await expect
    .poll(() => call('batches.get', { name: 'in' }))
    .toMatchObject({ moved: 1, taken: 0, total: 1 });
  // An engine of an earlier release would take a stamp with an inode for a change.
  const catalog = new Database(join(sandbox.home, 'catalog.db'), { readonly: true });
  onTestFinished(() => void catalog.close());
  expect(catalog.prepare('SELECT stamp FROM runs').pluck().all()).toEqual([
    expect.stringMatching(/^0@[\d.]+$/),
  ]);
});

test('a file that waits for a worker is not taken for the source of a new one', async () => {
  const { call, remote, sandbox } = await startRemoteHost();
  sandbox.write('in/a.txt');
  const pass = () =>
    call('batches.start', {
      name: 'in',
      folder: sandbox.path('in'),
      job: { command: 'true', queue: 'away' },
    });
  await pass();
  await expect.poll(remote).toMatchObject({ handedOver: 1 });
  sandbox.write('in/a-copy.txt');
  await pass();
  await expect.poll(remote).toMatchObject({ handedOver: 2 });
  const catalog = new Database(join(sandbox.home, 'catalog.db'), { readonly: true });
  onTestFinished(() => void catalog.close());
  expect(catalog.prepare('SELECT generation FROM batch_files').pluck().all()).toEqual([0, 0]);
});

test('only as many as `ahead` are handed over, and a pause or a cancel takes back those that wait', async () => {
  const { call, send, addWorker, job, finished, remote, sandbox } = await startRemoteHost();
  await call('queues.set', { name: 'away', ahead: 2 });
  for (const name of ['a', 'b', 'c']) await send(`touch ${name}`);
  await expect.poll(remote).toMatchObject({ handedOver: 2 });
  expect(await job(3)).toMatchObject({ state: 'pending', waitingFor: 'a worker' });

  await call('jobs.cancel', { ids: [1] });
  expect(await finished(1)).toMatchObject({ state: 'cancelled' });
  await call('queues.pause', { name: 'away' });
  await expect.poll(remote).toMatchObject({ handedOver: 0 });
  expect(await job(2)).toMatchObject({ state: 'pending', attempts: 0 });

  const worker = await addWorker('one');
  await call('queues.resume', { name: 'away' });
  await Promise.all([finished(2), finished(3)]);
  expect(['a', 'b', 'c'].filter((name) => existsSync(sandbox.path(name)))).toEqual(['b', 'c']);
  expect(worker.printed()).not.toContain('refused');
});

test('pausing a workflow takes back a step that no worker has started', async () => {
  const { call, addWorker, job, finished, redis, sandbox } = await startRemoteHost();
  const text = JSON.stringify({ steps: [{ queue: 'away', run: 'true' }] });
  const { id } = await call('workflows.start', { text, cwd: sandbox.work });
  await expect.poll(() => redis.send('ZCARD', 'lull:jobs:away:prioritized')).toBe('1');
  await call('workflows.pause', { id });
  await expect
    .poll(() => job(1))
    .toMatchObject({ state: 'pending', waitingFor: 'its workflow to be resumed' });
  await call('workflows.resume', { id });
  await addWorker('one');
  expect(await finished(1)).toMatchObject({ state: 'succeeded', attempts: 1 });
});

test('a queue that stops being remote runs its waiting jobs locally', async () => {
  const { call, send, finished, remote } = await startRemoteHost();
  const id = await send('true');
  await expect.poll(remote).toMatchObject({ handedOver: 1 });
  await call('queues.set', { name: 'away', remote: null });
  expect(await finished(id)).toMatchObject({ state: 'succeeded', worker: null, attempts: 1 });
  await expect.poll(remote).toBeUndefined();
});

test('a drain hands a manual queue over and waits for it, unless it is stopped', async () => {
  const { call, send, addWorker, remote } = await startRemoteHost();
  const report = async () => (await call('drains.list', {}))[0]?.report;
  await call('queues.set', { name: 'away', when: 'manual' });
  await send('true');
  const { id } = await call('drains.start', {});
  await expect.poll(remote).toMatchObject({ handedOver: 1 });
  await call('drains.stop', { id });
  await expect.poll(report).toMatchObject({ stopped: 'cancelled', completed: 0 });

  await addWorker('one');
  for (const command of ['true', 'false']) await send(command);
  await call('drains.start', {});
  await expect.poll(report).toMatchObject({ stopped: 'drained', completed: 1, failed: 1 });
});

test('workers continue while the engine is stopped, and Redis keeps their results and capped output', async () => {
  const { host, send, addWorker, remote, redis, sandbox } = await startRemoteHost();
  const loud = await send('head -c 23500000 /dev/zero | tr "\\0" x; echo end');
  const quiet = await send('echo done');
  await expect.poll(remote).toMatchObject({ handedOver: 2 });
  await expect.poll(() => redis.send('ZCARD', 'lull:jobs:away:prioritized')).toBe('2');
  await host.stop('leave');
  const worker = await addWorker('one');
  await expect.poll(worker.printed).toContain(`Job ${quiet} succeeded`);
  worker.process.kill();
  await worker.exited;

  const { call, finished, output } = await startHosted({}, sandbox);
  expect(await finished(quiet)).toMatchObject({ state: 'succeeded', runs: [{ worker: 'one' }] });
  expect(await output(quiet)).toBe('done\n');
  let [text, cutBytes] = ['', 0];
  for (let offset = 0, more = true; more;) {
    const chunk = await call('jobs.output', { id: loud, offset });
    [text, cutBytes, offset, more] = [
      text + chunk.text,
      cutBytes + chunk.cutBytes,
      chunk.nextOffset,
      chunk.more,
    ];
  }
  expect([text.length, cutBytes, text.replaceAll('x', '')]).toEqual([9_500_004, 14_000_000, 'end\n']);
});

test('a worker reports progress and usage, and holds a command to its memory limit', async () => {
  const { send, addWorker, job, finished, sandbox } = await startRemoteHost();
  await addWorker('one');
  const id = await send(`echo 1/2 > "$LULL_PROGRESS"; ${until('go')}; echo 2/2 > "$LULL_PROGRESS"`);
  await expect.poll(() => job(id)).toMatchObject({ state: 'running', progress: { done: 1, total: 2 } });
  sandbox.write('go');
  expect(await finished(id)).toMatchObject({ progress: { done: 2, total: 2 }, cpuMs: expect.any(Number) });

  const hog = await finished(await send('dd if=/dev/zero bs=60M | sleep 600', { memoryBytes: 20 * 2 ** 20 }));
  expect(hog).toMatchObject({ state: 'failed', reason: expect.stringMatching(/limit of 20 MiB/) });
  expect(hog.peakBytes).toBeGreaterThan(20 * 2 ** 20);
});
