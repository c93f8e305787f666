import { once } from 'node:events';
import { expect, test } from 'vitest';
import { startHosted } from '../../../test/hosted.ts';
import { until } from '../../../test/sandbox.ts';
import { createSandbox } from '../../../test/world.ts';

test('a job that has succeeded is retried only with anyState', async () => {
  const { call, run } = await startHosted();
  const { id } = await run('true');
  expect(await call('jobs.retry', { ids: [id] })).toEqual({ changed: 0, skipped: 1 });
  expect(await call('jobs.retry', { ids: [id], anyState: true })).toEqual({ changed: 1, skipped: 0 });
});

test('a drain shows its progress, and Stop lets the running job finish', async () => {
  const { call, add, sandbox } = await startHosted();
  await call('queues.set', { name: 'by-hand', when: 'manual' });
  for (const line of ['true', until('go'), 'true', 'true']) await add(line, { queue: 'by-hand' });
  const { id } = await call('drains.start', { queue: 'by-hand' });
  await expect.poll(() => call('drains.list', {})).toMatchObject([{ finished: 1, running: 1, remaining: 2 }]);
  expect(await call('drains.stop', { id })).toMatchObject({ stopping: true, report: null });
  sandbox.write('go');
  await expect
    .poll(() => call('drains.list', {}))
    .toMatchObject([{ report: { completed: 2, stopped: 'cancelled' } }]);
});

test('a drain runs a workflow to its end', async () => {
  const sandbox = createSandbox();
  sandbox.write('flow.yaml', `steps:\n${' - run: echo >> ran\n'.repeat(10)}`);
  await sandbox.json('workflow', 'start', 'flow.yaml');
  expect(await sandbox.json('drain')).toMatchObject({ completed: 10, stopped: 'drained' });
  expect(sandbox.read('ran')).toHaveLength(10);
});

test('a drain of a paused queue says that it is paused', async () => {
  const sandbox = createSandbox();
  await sandbox.json('add', '--', 'true');
  await sandbox.json('queue', 'pause', 'default');
  const { stdout, stderr } = await sandbox.lull('drain');
  expect(stdout).toBe('No job ran. Queue "default" is paused, with 1 pending job.\n');
  expect(stderr).toContain('lull queue resume default');
  expect(await sandbox.json('drain')).toMatchObject({ pausedQueues: [{ name: 'default', pending: 1 }] });
});

test('the recovery after a crash names the drain that it cut short, once', async () => {
  const sandbox = createSandbox();
  await sandbox.json('queue', 'set', 'by-hand', '--when', 'manual', '--concurrency', '1');
  for (const line of [`echo > began; ${until('go')}`, 'true', 'true'])
    await sandbox.json('add', '--queue', 'by-hand', '--', line);
  const drain = sandbox.spawn('drain', '--queue', 'by-hand');
  await expect.poll(() => sandbox.read('began')).not.toBe('');
  drain.kill('SIGKILL');
  await once(drain, 'exit');
  sandbox.write('go');

  const { stderr } = await sandbox.lull('drain', '--queue', 'by-hand');
  expect(stderr).toContain('The drain of queue "by-hand" did not finish, with 2 jobs still ready.');
  await sandbox.json('drain');
  expect((await sandbox.json('recoveries')).flatMap(({ drains }) => drains)).toMatchObject([
    { queue: 'by-hand' },
  ]);
});

test('a retry says that its queue was removed, and can leave the job for the user to decide', async () => {
  const { call, add, finished, sandbox } = await startHosted();
  await call('queues.set', { name: 'by-hand', when: 'manual' });
  const id = await add('true', { queue: 'by-hand' });
  await call('jobs.cancel', { ids: [id] });
  await call('queues.remove', { name: 'by-hand' });
  expect(await call('jobs.retry', { ids: [id], skipRemovedQueues: true })).toEqual({
    changed: 0,
    skipped: 1,
    removedQueues: [{ name: 'by-hand', jobs: 1 }],
  });
  expect(await call('jobs.get', { id })).toMatchObject({ state: 'cancelled' });
  expect((await sandbox.lull('retry', String(id))).stderr).toContain('Queue "by-hand" has been removed');
  expect(await finished(id)).toMatchObject({ state: 'succeeded', queue: 'default' });
});

test('a workflow that is added with the key of a running one runs too', async () => {
  const { call, add, finished, sandbox } = await startHosted();
  const flow = (line: string) => add({ workflow: { text: `steps: [{ run: '${line}' }]` } }, { key: 'K' });
  const first = await flow(`echo a >> ran; ${until('go')}`);
  await expect.poll(() => sandbox.read('ran')).toBe('a\n');
  const second = await flow('echo b >> ran');
  sandbox.write('go');
  expect(second).not.toBe(first);
  expect([await finished(first), await finished(second)]).toMatchObject([
    { state: 'succeeded' },
    { state: 'succeeded' },
  ]);
  expect(sandbox.read('ran')).toBe('a\nb\n');
  expect((await call('workflows.list', {})).items).toHaveLength(2);
});

test('a running job that a newer one with its key has replaced never runs after it', async () => {
  const { call, add, finished, sandbox } = await startHosted();
  const old = await add(`echo old >> ran; ${until('go')}; exit 1`, { key: 'K', attempts: 3, backoffMs: 1 });
  await expect.poll(() => sandbox.read('ran')).toBe('old\n');
  const newer = await add('echo new >> ran', { key: 'K' });
  sandbox.write('go');
  expect(await finished(old)).toMatchObject({
    state: 'cancelled',
    reason: expect.stringContaining(`Job ${newer}`),
  });
  await finished(newer);
  expect(await call('jobs.retry', { ids: [old] })).toMatchObject({ changed: 0, refused: [{ id: old }] });
  expect(sandbox.read('ran')).toBe('old\nnew\n');
});
