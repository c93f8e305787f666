import { expect, test } from 'vitest';
import { specOf } from '../../../../test/batches.ts';
import { startHosted } from '../../../../test/hosted.ts';
import { startRemoteHost } from '../../../../test/remote.ts';
import { until, type Sandbox } from '../../../../test/sandbox.ts';
import { createSandbox } from '../../../../test/world.ts';
import { HOUR, type JobChanges } from '../../../contract/index.ts';

/** Job 1 has failed, and has taken jobs 2 and 3 of its chain with it. */
async function withBrokenChain(): Promise<Sandbox> {
  const sandbox = createSandbox();
  await sandbox.lull('add', '--', 'test -e mended && echo 1 >> log');
  await sandbox.lull('add', '--after', '1', '--', 'echo 2 >> log');
  await sandbox.lull('add', '--after', '2', '--', 'echo 3 >> log');
  await sandbox.lull('drain');
  return sandbox;
}

/** Runs the command that the text advises. */
async function follow(sandbox: Sandbox, text: string): Promise<void> {
  const [, command = ''] = /: lull ((?:retry|cancel|copy) .*)$/m.exec(text) ?? [];
  expect(await sandbox.lull(...command.split(' '))).toMatchObject({ code: 0 });
}

test.each(['--after', '--after-end'])(
  'a chain with %s that is copied link by link keeps its order',
  async (flag) => {
    const sandbox = createSandbox();
    await sandbox.lull('add', '--priority', 'low', '--', 'echo 1 >> log');
    await sandbox.lull('add', flag, '1', '--', 'echo 2 >> log');
    await sandbox.lull('drain');
    await sandbox.lull('copy', '1');
    const { code, stderr } = await sandbox.lull('copy', '2');
    expect([code, stderr]).toEqual([2, expect.stringContaining('would not wait for job 3')]);
    await follow(sandbox, stderr);
    expect(await sandbox.json('show', '4')).toMatchObject({ waitReason: 'after' });
    await sandbox.lull('drain');
    expect(sandbox.read('log')).toBe('1\n2\n1\n2\n');
    expect((await sandbox.lull('copy', '2')).code).toBe(0);
  },
);

test('a retry with --wait exits as its jobs end, changed or not', async () => {
  const sandbox = await withBrokenChain();
  await sandbox.serve();
  expect((await sandbox.lull('retry', '1', '--wait')).code).toBe(1);
  expect(await sandbox.json('retry', '1', '--wait', '--', 'true')).toMatchObject([
    { id: 1, state: 'succeeded' },
  ]);
  expect(await sandbox.lull('retry', '--failed', '--wait')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('lull wait --all'),
  });
});

test('a failed link is mended in place, and its chain goes on', async () => {
  const sandbox = await withBrokenChain();
  expect((await sandbox.lull('edit', '1', '--', 'true')).stderr).toContain('changes to: lull retry 1');
  expect(await sandbox.lull('retry', '1', '--timeout', '1m', '--', 'echo new >> log')).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(
      /^Retrying job 1\.\n {2}Command: .* → echo new >> log\n {2}Timeout: none → 1m/,
    ),
    stderr: expect.stringContaining('Brought back 2 jobs'),
  });
  await sandbox.lull('drain');
  expect(sandbox.read('log')).toBe('new\n2\n3\n');
  expect((await sandbox.lull('wait', '--queue', 'default')).code).toBe(0);

  expect((await sandbox.lull('retry', '3', '--', 'true')).stderr).toMatch(/has succeeded.*lull copy 3/s);
  expect((await sandbox.lull('retry', '--', '3')).stderr).toContain(
    'Job 3 had succeeded, and now runs again.',
  );
});

test('the advice for a follower works, and a later retry of the failure runs nothing twice', async () => {
  const sandbox = await withBrokenChain();
  const [retried, copied] = [await sandbox.lull('retry', '2'), await sandbox.lull('copy', '2')];
  for (const refused of [retried, copied])
    expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining('lull retry 2 --unset after') });
  await follow(sandbox, retried.stderr);
  await sandbox.lull('drain');
  sandbox.write('mended');
  expect((await sandbox.lull('retry', '1')).stderr).not.toContain('had succeeded');
  await sandbox.lull('drain');
  expect(sandbox.read('log')).toBe('2\n3\n1\n');
});

test('a copy of a failed job names what stays cancelled, and its advice runs each job once', async () => {
  const sandbox = await withBrokenChain();
  const { stderr } = await sandbox.lull('copy', '1', '--', 'echo copy >> log');
  expect(stderr).toContain('Jobs 2 and 3 stay cancelled, since they follow job 1 and not its copy.');
  await follow(sandbox, stderr);
  await sandbox.lull('drain');
  expect(sandbox.read('log')).toBe('copy\n2\n3\n');
});

test('a copy of a follower that does not wait says how to keep the follower from running too', async () => {
  const sandbox = await withBrokenChain();
  await follow(sandbox, (await sandbox.lull('copy', '3', '--unset', 'after')).stderr);
  await sandbox.lull('drain');
  sandbox.write('mended');
  await sandbox.lull('retry', '1');
  await sandbox.lull('drain');
  expect(sandbox.read('log')).toBe('3\n1\n2\n');
});

test('--queue moves a job that is named and selects otherwise, and slips get their fix', async () => {
  const sandbox = await withBrokenChain();
  for (const [line, hint] of [
    ['retry 1 2 --queue idle', 'only one job'],
    ['retry --failed --timeout 1m', 'only one job'],
    ['retry 1 --failed', 'cannot be given together'],
    ['retry 3 --after 1 2', '--after 1,2'],
    ['add --after 2 3 -- true', 'Join the ids with commas: --after 2,3'],
    ['add --after-end=2, 3 -- true', 'Join the ids with commas: --after-end 2,3'],
    ['copy 1 --after 2 batch:a', 'Repeat the flag for each: --after 2 --after batch:a'],
  ] as const)
    expect(await sandbox.lull(...line.split(' '))).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(hint),
    });
  expect(await sandbox.json('retry', '--queue', 'idle')).toEqual({ changed: 0, skipped: 0 });
  expect(await sandbox.json('retry', '1', '--queue', 'idle')).toMatchObject([
    { id: 1, state: 'pending', queue: 'idle', broughtBack: 2 },
  ]);
});

test.each<[JobChanges, string]>([
  [{ queue: 'idel' }, 'no queue named "idel"'],
  [{ after: [2] }, 'which waits for it'],
  [{ after: [3] }, 'Job 1 cannot run, since job 3 was cancelled.'],
])('a retry with %j is refused whole', async (changes, message) => {
  const { call, add } = await startHosted({ serves: false });
  await add('true');
  await add('true', { after: [1] });
  await add('true');
  await call('jobs.cancel', { ids: [1, 3] });
  const read = () => Promise.all([1, 2].map((id) => call('jobs.get', { id })));
  const before = await read();
  await expect(call('jobs.editAndRetry', { id: 1, changes: { name: 'Other', ...changes } })).rejects.toThrow(
    message,
  );
  expect(await read()).toEqual(before);
});

test('what comes back is counted beforehand, and advice keeps what else a job waits for', async () => {
  const { call, add } = await startHosted({ serves: false });
  await call('queues.set', { name: 'night' });
  await add('true', { queue: 'night' });
  for (const after of [[], [], [1], [1, 4], [1, 2, 3]]) await add('true', { after });
  await call('jobs.cancel', { ids: [1, 2] });
  await call('queues.remove', { name: 'night' });
  expect((await call('jobs.retry', { ids: [6] })).refused?.[0]?.hint).toMatch(/lull retry 6 --after 3$/);
  await expect(call('jobs.editAndRetry', { id: 1 })).rejects.toThrow('"night", which has been removed');
  expect(await call('jobs.spec', { id: 1 })).toMatchObject({ retryRefusal: null, bringsBack: 2 });
  expect(await call('jobs.editAndRetry', { id: 1, changes: { queue: null }, delayMs: HOUR })).toMatchObject({
    broughtBack: 2,
    waitReason: 'start-time',
  });
  await expect(call('jobs.editAndRetry', { id: 1 })).rejects.toThrow('Job 1 is waiting');
});

test('the job of a schedule, a workflow or a batch, and one that was replaced, is not changed', async () => {
  const hosted = await startHosted();
  const { call, add, sandbox } = hosted;
  sandbox.write('in/a', 'x');
  await call('schedules.add', { name: 's', cron: '@yearly', job: { command: 'false' } });
  await call('schedules.run', { name: 's' });
  await call('workflows.start', { text: 'steps: [run: "false"]' });
  await call('batches.start', specOf(hosted, 'false {}', { name: 'in' }));
  await expect.poll(() => call('jobs.count', {})).toMatchObject({ failed: 3 });
  const old = await add(`${until('go')}; false`, { key: 'k' });
  await expect.poll(() => call('jobs.get', { id: old })).toMatchObject({ state: 'running' });
  await add('true', { key: 'k' });
  sandbox.write('go');
  await hosted.finished(old);
  for (const [index, why] of ['schedule "s"', 'workflow 1', 'batch "in"', 'has replaced job 4'].entries())
    await expect(call('jobs.editAndRetry', { id: index + 1, changes: { command: 'true' } })).rejects.toThrow(
      why,
    );
});

test('on a remote queue a job is handed over only after the one that it follows, and comes back with it', async () => {
  const { call, add, send, job, finished, addWorker, sandbox } = await startRemoteHost();
  const log = sandbox.path('log');
  const first = await send(`${until(sandbox.path('go'))}; false`);
  const second = await send(`echo "2 $WHERE" >> ${log}`, { after: [first] });
  const local = await add(`echo 3 >> ${log}`, { after: [second] });
  const last = await send(`echo "4 $WHERE" >> ${log}`, { after: [local] });
  await addWorker('w');
  await expect.poll(() => job(first), { timeout: 60_000 }).toMatchObject({ worker: 'w' });
  expect(await job(second)).toMatchObject({ state: 'pending', waitReason: 'after', runs: [] });
  sandbox.write('go');
  expect(await finished(last)).toMatchObject({ state: 'cancelled' });

  const changes = { command: `echo "1 $WHERE" >> ${log}` };
  expect(await call('jobs.editAndRetry', { id: first, changes })).toMatchObject({ broughtBack: 3 });
  expect(await finished(last)).toMatchObject({ state: 'succeeded' });
  expect(sandbox.read('log')).toBe('1 w\n2 w\n3\n4 w\n');
});
