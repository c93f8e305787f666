import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { until, type Sandbox } from '../../test/sandbox.ts';
import { serve } from '../../test/served.ts';
import { createSandbox } from '../../test/world.ts';

/** Starts a command that waits, and gives what it has printed so far. */
function startWaiting(sandbox: Sandbox, ...args: string[]) {
  const child = sandbox.spawn(...args);
  const seen = { stdout: '', stderr: '' };
  child.stdout.on('data', (bytes) => (seen.stdout += bytes));
  child.stderr.on('data', (bytes) => (seen.stderr += bytes));
  return { seen, ended: once(child, 'close').then(([code]) => ({ code, ...seen })) };
}

test('a wait for a queue says what holds it up, and outlasts the jobs that its jobs add and their hooks', async () => {
  const sandbox = createSandbox();
  const { call, add } = await serve(sandbox);
  await call('queues.set', { name: 'q' });
  await call('queues.pause', { name: 'q' });
  await add({ command: until('never'), name: 'of another queue' });
  const lull = `'${process.execPath}' '${sandbox.launcher}'`;
  await add({
    queue: 'q',
    command: 'true',
    onSuccess: `${lull} add --queue q --on-success 'sleep 1; touch hooked' -- true`,
  });

  const { seen, ended } = startWaiting(sandbox, 'wait', '--queue', 'q');
  await expect.poll(() => seen.stderr).toMatch(/^Queue "q" waits for .*resumed/);
  await call('queues.resume', { name: 'q' });
  expect(await ended).toMatchObject({
    code: 0,
    stdout: 'No job waits or runs in queue "q". Meanwhile 2 succeeded.\n',
  });
  expect((await sandbox.lull('add', '--wait', '--', 'test', '-e', 'hooked')).code).toBe(0);
});

test('a job that failed before the wait began fails it, until that job is retried or dismissed', async () => {
  const sandbox = createSandbox();
  const { run } = await serve(sandbox);
  const [mended, given] = [await run('test -e fixed'), await run('exit 3')];
  const waited = await sandbox.lull('wait', '--all');
  expect(waited).toMatchObject({ code: 1, stdout: expect.stringContaining('2 jobs had failed before') });

  sandbox.write('fixed');
  await sandbox.lull('dismiss', String(given.id));
  expect((await sandbox.lull('retry', '--failed')).stdout).toBe('Retrying 1 job.\n');
  expect((await sandbox.lull('wait', '--queue', 'default')).code).toBe(0);
  expect(await sandbox.json('jobs', '--state', 'succeeded')).toMatchObject([{ id: mended.id }]);
  expect((await sandbox.lull('retry', '--failed')).stdout).toBe('No failure is left to retry.\n');
});

test("of a schedule's failures, only one that no later run has followed is retried", async () => {
  const sandbox = createSandbox();
  const { call, expectJob } = await serve(sandbox);
  await call('schedules.add', { name: 'nightly', cron: '@yearly', job: { command: 'false' } });
  const ids = [];
  while (ids.length < 2) {
    ids.push((await call('schedules.run', { name: 'nightly' })).id);
    await expectJob(ids.at(-1), { state: 'failed' });
  }
  expect((await call('jobs.list', { unresolved: true })).items).toMatchObject([{ id: ids[1] }]);
  expect(await sandbox.json('retry', '--queue', 'default')).toEqual({ changed: 1, skipped: 0 });
});

test("a wait for a batch goes by its pass and that pass's hook, and its output comes in the order of its paths", async () => {
  const sandbox = createSandbox();
  await serve(sandbox);
  for (const name of ['b', 'a', 'c']) sandbox.write(`in/${name}`, name === 'a' ? '' : `${name}1\n${name}2`);
  await sandbox.lull(
    'each',
    'in',
    '--name',
    'B',
    '--on-success',
    'sleep 1; touch ../hooked',
    '--',
    'test -s {} && cat {}',
  );
  const failed = await sandbox.lull('wait', '--batch', 'B');
  expect(failed.code).toBe(1);
  expect(failed.stdout).toMatch(/^Batch "B": Failed. 1 of 3 files failed.\n.*\n *\d+ +failed +default +a /);

  sandbox.write('in/a', 'a1\n');
  await sandbox.lull('batch', 'retry', 'B');
  expect(await sandbox.json('wait', '--batch', 'B')).toMatchObject({
    lastPass: { result: 'ok', hook: { failure: null } },
  });
  expect((await sandbox.lull('logs', '--batch', 'B', '--tag', '--tail', '1')).stdout).toBe(
    'a\ta1\nb\tb2\nc\tc2\n',
  );
});

test('a wait for a workflow names the signal that it needs, and takes its result', async () => {
  const sandbox = createSandbox();
  await serve(sandbox);
  sandbox.write('w.yaml', 'steps:\n  - wait: { signal: go }\n  - run: test -e fixed\n');
  const id = String((await sandbox.json('workflow', 'start', 'w.yaml')).id);
  const { seen, ended } = startWaiting(sandbox, 'wait', '--workflow', id);
  await expect.poll(() => seen.stderr).toBe(`Workflow ${id} waits for the signal "go".\n`);
  await sandbox.lull('workflow', 'signal', id, 'go');
  expect((await ended).code).toBe(1);

  sandbox.write('fixed');
  await sandbox.lull('workflow', 'retry', id);
  expect(await sandbox.lull('wait', '--workflow', id)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('succeeded'),
  });
});

test('a wait ends when the last command does, though its engine has gone', async () => {
  const sandbox = createSandbox();
  const { add } = await serve(sandbox);
  await add({ command: `echo > began; ${until('go')}` });
  await expect.poll(() => sandbox.read('began')).not.toBe('');
  await sandbox.lull('stop');
  const { seen, ended } = startWaiting(sandbox, 'wait', '--queue', 'default');
  await expect.poll(() => seen.stderr).toContain('No engine is running');
  sandbox.write('go');
  expect((await ended).code).toBe(0);
});

test('a cancel of a queue ends its jobs, and no others', async () => {
  const sandbox = createSandbox();
  const { call, add, expectJob } = await serve(sandbox);
  await call('queues.set', { name: 'q' });
  const [running, other] = [
    await add({ command: until('never'), queue: 'q' }),
    await add({ command: until('never') }),
  ];
  await add({ command: 'true', queue: 'q' });
  await expectJob(running, { state: 'running' });
  expect((await sandbox.lull('cancel', '--queue', 'q')).stdout).toBe('Cancelled 2 jobs.\n');
  expect(await sandbox.json('jobs', '--unfinished')).toMatchObject([{ id: other }]);
  expect((await sandbox.lull('cancel', '--all')).stdout).toBe('Cancelled 1 job.\n');
});

test('a job can be followed from the command that adds it, which then exits as the job did', async () => {
  const sandbox = createSandbox();
  await serve(sandbox);
  expect(await sandbox.lull('add', '--follow', '--', 'echo one; exit 4')).toMatchObject({
    code: 1,
    stdout: 'one\n',
  });
  expect(await sandbox.lull('add', '--print-id', '--', 'true')).toMatchObject({ code: 0, stdout: '2\n' });
  expect(await sandbox.json('add', '--wait', '--', 'true')).toMatchObject({
    id: 3,
    state: 'succeeded',
    merged: null,
  });
  expect((await sandbox.lull('--json', 'add', '--follow', '--', 'true')).code).toBe(2);
  expect(await sandbox.json('jobs')).toHaveLength(3);
});

test('a tail holds the last lines of a long output, and a follow goes on from them', async () => {
  const sandbox = createSandbox();
  const { add } = await serve(sandbox);
  const id = String(await add({ command: `seq 200000; ${until('go')}; seq 3` }));
  await expect
    .poll(async () => (await sandbox.lull('logs', id, '--tail', '2')).stdout)
    .toBe('199999\n200000\n');
  const { seen, ended } = startWaiting(sandbox, 'logs', id, '--tail', '1', '--follow');
  await expect.poll(() => seen.stdout).toBe('200000\n');
  sandbox.write('go');
  expect((await ended).stdout).toBe('200000\n1\n2\n3\n');
});

test('a strict drain exits 1 only if a job fails for good during it', async () => {
  const sandbox = createSandbox();
  const drain = async (...flags: string[]) => (await sandbox.lull('drain', ...flags)).code;
  await sandbox.lull('add', '--', 'false');
  expect(await drain()).toBe(0);
  await sandbox.lull('add', '--attempts', '2', '--backoff', '1h', '--', 'false');
  expect(await drain('--strict')).toBe(0);
  await sandbox.lull('retry', '1');
  expect(await drain('--strict')).toBe(1);
});

test('--since lists what was added or has ended from then on', async () => {
  const sandbox = createSandbox();
  await sandbox.lull('add', '--', 'true');
  await sandbox.lull('add', '--in', '1d', '--', 'true');
  await sandbox.lull('drain');
  await sandbox.lull('queue', 'pause', 'default');
  await sandbox.lull('add', '--', 'true');
  const { finishedAt } = await sandbox.json('show', '1');
  const ids = async (since: string) => (await sandbox.json('jobs', '--since', since)).map(({ id }) => id);
  expect(await ids(finishedAt)).toEqual([3, 1]);
  expect(await ids(new Date(Date.parse(finishedAt) + 1).toISOString())).toEqual([3]);
  expect(await ids('1h')).toEqual([3, 2, 1]);
});

test.each([
  [['wait'], 'No job is named. Give one of these: job ids, --queue, --all, --batch, --workflow.'],
  [['cancel', '1', '--all'], 'A job and --all cannot be given together.'],
  [['wait', '--queue', 'idel'], 'Did you mean "idle"?'],
  [['wait', '--batch', 'none'], 'There is no batch named "none".'],
])('lull %j is refused with its cause', async (args, message) => {
  expect(await createSandbox().lull(...args)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(message),
  });
});

test("a queue's pause names what runs on, and a pause of its jobs passes over one that cannot be stopped", async () => {
  const sandbox = createSandbox();
  const { add, expectJob } = await serve(sandbox);
  const silent = createServer(() => {}).listen(0, '127.0.0.1');
  onTestFinished(() => silent.close().closeAllConnections());
  await once(silent, 'listening');
  const command = await add({ command: until('never') });
  const request = await add({ http: { url: `http://127.0.0.1:${silent.address().port}/` } });
  for (const id of [command, request]) await expectJob(id, { state: 'running' });

  expect((await sandbox.lull('queue', 'pause', 'default')).stderr).toBe(
    '2 jobs are still running. To pause jobs too: lull job pause --queue default\n',
  );
  expect(await sandbox.lull('job', 'pause', '--queue', 'default')).toMatchObject({
    stdout: 'Paused 1 job.\n',
    stderr: expect.stringContaining(`ob ${request} `),
  });
  await expectJob(command, { paused: true });
});
