import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { dirname } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { LAUNCHER, until } from '../../test/sandbox.ts';
import { createSandbox } from '../../test/world.ts';

test('with no engine, add stores the job, runs nothing, and says how to start one', async () => {
  const sandbox = createSandbox();
  const { code, stdout, stderr } = await sandbox.lull(
    'add',
    '--json',
    '--name',
    'Hello',
    '--priority',
    'high',
    '--',
    'touch',
    'ran',
  );
  expect([code, stderr]).toEqual([0, expect.stringContaining('lull serve')]);
  expect(JSON.parse(stdout)).toMatchObject({
    id: 1,
    name: 'Hello',
    queue: 'default',
    priority: 'high',
    state: 'pending',
    attempts: 0,
    exitCode: null,
    schedule: null,
    scheduledFor: null,
    waitingFor: 'an engine to run it',
  });
  expect(await sandbox.json('status')).toMatchObject({ engine: null, jobs: { pending: 1 } });
  expect([await sandbox.json('timers'), await sandbox.json('stop')]).toMatchObject([[], { engine: null }]);
});

test('drain runs only its budget and exits 0, and wait exits 1 for a failure', async () => {
  const sandbox = createSandbox();
  for (const line of ['exit 9', 'true', 'true']) await sandbox.json('add', '--', line);
  const drain = await sandbox.lull('drain', '--max-jobs', '2', '--json');
  expect([drain.code, JSON.parse(drain.stdout)]).toMatchObject([
    0,
    { completed: 1, failed: 1, stopped: 'budget', moreToDo: true },
  ]);
  expect((await sandbox.json('jobs', '--state', 'pending')).length).toBe(1);
  expect([(await sandbox.lull('wait', '2')).code, (await sandbox.lull('wait', '1', '2')).code]).toEqual([
    0, 1,
  ]);
  expect(await sandbox.json('retry', '1')).toMatchObject([{ state: 'pending' }]);
});

test('one word is a shell line unless it names an executable file, and flags after -- belong to the command', async () => {
  const sandbox = createSandbox();
  sandbox.write('my script.sh', '#!/bin/sh\necho script', 0o755);
  for (const words of [['echo $((1 + 1))'], ['my script.sh'], ['echo', '$HOME', '--json']])
    await sandbox.lull('add', '--', ...words);
  await sandbox.lull('drain');
  const logs = await Promise.all(['1', '2', '3'].map((id) => sandbox.lull('logs', id)));
  expect(logs.map(({ stdout }) => stdout)).toEqual(['2\n', 'script\n', '$HOME --json\n']);
});

test('logs prints the bytes that were written, and an env file is left to the job', async () => {
  const sandbox = createSandbox();
  sandbox.write('.env', 'NODE_OPTIONS=--require=/no/such/file.js');
  const options = {
    cwd: sandbox.work,
    env: { ...sandbox.env, PATH: `${dirname(process.execPath)}:/usr/bin:/bin` },
    stdio: 'pipe',
  } as const;
  execFileSync(LAUNCHER, ['add', '--env-file', '.env', '--', String.raw`printf 'a\351\0'`], options);
  await sandbox.lull('drain');
  expect([...execFileSync(LAUNCHER, ['logs', '1'], options)]).toEqual([97, 0xe9, 0]);
});

test('a key merges, and a truncated list says so', async () => {
  const sandbox = createSandbox();
  const add = (...flags: string[]): Promise<object> => sandbox.json('add', '--key', 'k', ...flags);
  expect(await add('--', 'a')).toMatchObject({ id: 1, merged: null });
  expect(await add('--', 'b')).toMatchObject({ id: 1, name: 'b', merged: 'replaced' });
  expect(await add('--merge', 'keep', '--', 'c')).toMatchObject({ id: 1, name: 'b', merged: 'kept' });
  expect(await add('--merge', 'independent', '--', 'd')).toMatchObject({ id: 2 });
  const cut = await sandbox.lull('jobs', '--limit', '1', '--json');
  expect([JSON.parse(cut.stdout).length, cut.stderr]).toEqual([1, expect.stringContaining('--all')]);
  expect((await sandbox.lull('jobs', '--limit', '2')).stderr).toBe('');
});

test('wait and logs --follow hold no lock, and continue when an engine starts', async () => {
  const sandbox = createSandbox();
  await sandbox.json(
    'add',
    '--attempts',
    '2',
    '--backoff',
    '1ms',
    '--',
    `echo try $LULL_ATTEMPT; ${until('go')}; [ $LULL_ATTEMPT = 2 ]`,
  );
  const [waiter, follower] = [sandbox.spawn('wait', '1'), sandbox.spawn('logs', '1', '--follow')];
  const ends = [waiter, follower].map((child) => once(child, 'exit'));
  const followed = text(follower.stdout);
  await Promise.all([waiter, follower].map(({ stderr }) => once(stderr, 'data')));

  const { pid } = await sandbox.serve();
  expect(await sandbox.json('status')).toMatchObject({ engine: { pid, host: 'headless' } });
  sandbox.write('go');
  expect(await Promise.all(ends)).toEqual([
    [0, null],
    [0, null],
  ]);
  expect(await followed).toBe('try 1\ntry 2\n');
});

test('Ctrl-C stops a drain after its running job', async () => {
  const sandbox = createSandbox();
  await sandbox.json('queue', 'set', 'one', '--when', 'manual');
  for (const line of [`echo yes > started; ${until('go')}`, 'true'])
    await sandbox.json('add', '--queue', 'one', '--', line);
  const drain = sandbox.spawn('drain', '--json');
  await expect.poll(() => sandbox.read('started')).toBe('yes\n');
  drain.kill('SIGINT');
  await expect.poll(async () => (await sandbox.json('show', '2')).waitingFor).toBe('a manual drain');
  sandbox.write('go');
  expect(JSON.parse(await text(drain.stdout))).toMatchObject({
    completed: 1,
    stopped: 'cancelled',
  });
});

test('commands started together with no engine all succeed', async () => {
  const sandbox = createSandbox();
  const jobs = await Promise.all([1, 2, 3, 4, 5, 6].map(() => sandbox.json('add', '--', 'true')));
  expect(jobs.map(({ id }) => id).sort((a, b) => a - b)).toEqual([1, 2, 3, 4, 5, 6]);
});

test.each([
  ['add --timeot 5s -- true', /unknown option '--timeot'[^]*Did you mean --timeout/],
  ['add --in 10 -- true', /--in.*"10" has no unit.*1h30m/],
  ['add --at teatime -- true', /--at.*not a time.*18:00/],
  ['add --in 1m --at 18:00 -- true', /cannot be used with/],
  [
    'add --queue defalt -- true',
    /no queue named "defalt". Did you mean "default"\? To create it: lull queue set defalt/,
  ],
  ['add --priority top -- true', /high, normal, low/],
  ['add --env NOT_SET -- true', /not set here.*NOT_SET=VALUE/],
  ['add --merge keep -- true', /needs a key/],
  ['add echo hello', /Put -- before the command/],
  ['add', /nothing to run.*-- echo hello/],
  ['add --http example.com', /url must be an address that starts with http/],
  ['add --body x -- true', /Add --http/],
  ['jobs --queue nope', /no queue named "nope". The queues are: default/],
  ['drain --queue nope', /no queue named "nope"/],
  ['drain --max-jobs many', /whole number/],
  ['show 99', /no job 99.*lull jobs/],
  ['cancel abc', /"abc" is not a job id.*lull jobs/],
  ['queue set q --concurrency 5000', /at most 1,000/],
  ['queue remove default', /cannot be removed/],
  ['jbos', /Did you mean jobs/],
])('lull %s exits 2 with cause and fix, and no stack trace', async (line, message) => {
  const { code, stdout, stderr } = await createSandbox().lull(...line.split(' '));
  expect({ code, stdout, stderr }).toEqual({ code: 2, stdout: '', stderr: expect.stringMatching(message) });
  expect(stderr).not.toMatch(/^\s+at /m);
});

test('a data folder that cannot be used, or a second engine, exits 3', async () => {
  const sandbox = createSandbox();
  expect(await sandbox.lull('jobs', '--home', sandbox.write('a-file'))).toMatchObject({
    code: 3,
    stderr: expect.stringContaining('--home'),
  });
  await sandbox.serve();
  expect(await sandbox.lull('serve')).toMatchObject({
    code: 3,
    stderr: expect.stringContaining('already running'),
  });
});

test('every command has help with an example', { timeout: 180_000 }, async () => {
  const sandbox = createSandbox();
  const names = [...(await sandbox.lull('--help')).stdout.matchAll(/^ {2}(?!help|lull)([a-z]+) /gm)].map(
    (match) => match[1] ?? '',
  );
  expect(names).toContain('recoveries');
  for (const name of names)
    expect((await sandbox.lull(name, '--help')).stdout).toContain(`Examples:\n  lull ${name}`);
});
