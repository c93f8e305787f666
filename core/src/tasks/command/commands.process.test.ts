import { mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startHosted } from '../../../test/hosted.ts';
import { isAlive, until, type Sandbox } from '../../../test/sandbox.ts';
import { START } from '../../../test/world.ts';
import { createTestClock } from '../../timers/test-clock.ts';

const profile = (sandbox: Sandbox, text: string): void =>
  writeFileSync(join(sandbox.userHome, '.profile'), text);
const runsFolder = ({ home }: Sandbox): string =>
  join(home, 'runs', readdirSync(join(home, 'runs'))[0] ?? '');

test('a command runs in its folder, knows its job, and has one attempt', async () => {
  const { run, sandbox } = await startHosted();
  expect(
    await run('pwd; echo $LULL_JOB_ID $LULL_ATTEMPT $GREETING', { env: { GREETING: 'hi' } }),
  ).toMatchObject({
    state: 'succeeded',
    exitCode: 0,
    output: `${sandbox.work}\n1 1 hi\n`,
  });
  expect(await run('exit 7')).toMatchObject({
    state: 'failed',
    exitCode: 7,
    attempts: 1,
    reason: 'Exit code 7',
  });
});

test('arguments reach the program as they are, with no shell', async () => {
  const { run } = await startHosted();
  expect((await run(['printf', '%s|', '$HOME', 'a b; c', '', '*'])).output).toBe('$HOME|a b; c||*|');
});

test('both streams keep their order, and /dev/stderr can be opened', async () => {
  const { run } = await startHosted();
  expect((await run('echo 1; echo 2 >&2; echo 3 >/dev/stderr; echo 4 >/dev/stdout; cat')).output).toBe(
    '1\n2\n3\n4\n',
  );
});

test("with a bare PATH, a tool that is only on the login shell's is found, after the PATH it was added from", async () => {
  const { run, sandbox } = await startHosted();
  sandbox.write('login-bin/tool', '#!/bin/sh\necho "$PATH"', 0o755);
  profile(sandbox, `echo Welcome; export PATH=${sandbox.path('login-bin')}:/usr/bin`);
  expect((await run(['tool'], { path: '/added:/usr/bin' })).output).toBe(
    `/added:/usr/bin:${sandbox.path('login-bin')}\n`,
  );
});

test("when the SSH agent's socket has changed since the job was made, the job gets the current one", async () => {
  const { call, add, run, finished, output, sandbox } = await startHosted();
  await call('queues.set', { name: 'later', when: 'manual' });
  profile(sandbox, 'export SSH_AUTH_SOCK=/old');
  const id = await add('echo $SSH_AUTH_SOCK', { queue: 'later' });
  expect((await run('echo $SSH_AUTH_SOCK')).output).toBe('/old\n');

  profile(sandbox, 'export SSH_AUTH_SOCK=/new');
  expect((await run('echo $SSH_AUTH_SOCK')).output).toBe('/new\n');
  await call('drains.start', {});
  await finished(id);
  expect(await output(id)).toBe('/new\n');
});

test.each([
  [['no-such-tool'], {}, /program "no-such-tool" was not found.*PATH searched: \/added:/],
  [
    'source env.sh',
    { shell: 'dash' },
    /127\)\. In dash, source is an unknown command\. The line needs bash as its shell$/,
  ],
  ['[[ -e a ]] && true', { shell: 'dash' }, /In dash, \[\[ is an unknown command.*needs bash/],
  ['no-such-tool --flag', {}, /exit code 127.*PATH searched: \/added:/],
  [['true'], { cwd: '/no/such/folder' }, /folder \/no\/such\/folder does not exist/],
  [['./crlf.sh'], {}, /interpreter.*Windows line ends/],
  [['./plain.sh'], {}, /chmod \+x/],
  [['true'], { envFile: 'absent.env' }, /absent\.env cannot be read: it does not exist/],
])('%j with %j is abandoned with the cause', async (command, options, reason) => {
  const { run, sandbox } = await startHosted();
  sandbox.write('crlf.sh', '#!/bin/sh\r\necho hi\r\n', 0o755);
  sandbox.write('plain.sh', '#!/bin/sh\n');
  const job = await run(command, { path: '/added', attempts: 3, ...options });
  expect(job).toMatchObject({ state: 'failed', attempts: 1, reason: expect.stringMatching(reason) });
});

test('an env file is read at run time, and its values are masked and stored nowhere', async () => {
  const { call, add, finished, output, sandbox } = await startHosted();
  sandbox.write('.env', 'TOKEN=early');
  await call('queues.pause', { name: 'default' });
  const id = await add('echo "token $TOKEN"; echo $TOKEN > seen', { envFile: '.env' });
  sandbox.write('.env', 'TOKEN=s3cret#value');
  await call('queues.resume', { name: 'default' });
  await finished(id);

  expect([await output(id), sandbox.read('seen')]).toEqual(['token [hidden]\n', 's3cret#value\n']);
  const stored = readdirSync(sandbox.home, { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  expect(stored.filter((file) => readFileSync(join(file.parentPath, file.name)).includes('s3cret'))).toEqual(
    [],
  );
});

test('the carry file lasts to the next run, byte for byte', async () => {
  const { run } = await startHosted();
  const job = await run(`od -An -tx1 "$LULL_CARRY"; printf '\\377' >> "$LULL_CARRY"; [ $LULL_ATTEMPT = 3 ]`, {
    attempts: 3,
    backoffMs: 1,
  });
  expect(job).toMatchObject({ state: 'succeeded', output: ' ff ff\n' });
});

test('output can be read while the job runs', async () => {
  const { add, call, finished, sandbox } = await startHosted();
  const id = await add(`echo first; ${until('go')}; echo second`);
  await expect
    .poll(() => call('jobs.output', { id }))
    .toMatchObject({ text: 'first\n', nextOffset: 6, ended: false });
  sandbox.write('go');
  await finished(id);
  expect(await call('jobs.output', { id, offset: 6 })).toMatchObject({ text: 'second\n', ended: true });
});

test('a cancelled job three processes deep, one ignoring TERM, leaves none', async () => {
  const { add, call, finished, sandbox } = await startHosted();
  sandbox.write('inner.sh', `trap '' TERM; echo $$ >> pids; ${until('never')}`);
  sandbox.write('middle.sh', 'echo $$ >> pids; sh inner.sh & wait');
  const id = await add('echo $$ >> pids; sh middle.sh & wait', { attempts: 3 });
  const pids = (): number[] => sandbox.read('pids').split('\n').filter(Boolean).map(Number);
  await expect.poll(pids).toHaveLength(3);

  await call('jobs.cancel', { ids: [id] });
  expect(await finished(id)).toMatchObject({ state: 'cancelled', attempts: 1 });
  expect(pids().filter(isAlive)).toEqual([]);
});

test('a job that always outlasts its timeout, with one attempt, runs once, even if it exits 0 on TERM', async () => {
  const { run, sandbox } = await startHosted();
  const job = await run(`trap 'exit 0' TERM; echo ran >> runs; ${until('never')}`, { timeoutMs: 500 });
  expect(job).toMatchObject({ state: 'failed', attempts: 1, reason: 'Timed out after 500ms' });
  expect(sandbox.read('runs')).toBe('ran\n');
});

test('a run ends with its first process, and what it put in the background keeps running, and can still print', async () => {
  const { run, host, sandbox } = await startHosted();
  expect(await run(`(${until('go')}; echo late && echo survived > proof) & echo early`)).toMatchObject({
    state: 'succeeded',
    output: 'early\n',
  });
  expect((await run('echo next')).output).toBe('next\n');
  await host.stop('leave');
  await expect.poll(() => sandbox.keepers()).toEqual([]);
  sandbox.write('go');
  await expect.poll(() => sandbox.read('proof')).toBe('survived\n');
});

test('the keeper starts on demand, exits when it has nothing to run, and leaves no file', async () => {
  const clock = createTestClock(START);
  const { add, finished, sandbox } = await startHosted({ clock });
  expect(sandbox.keepers()).toEqual([]);
  await finished(await add('true'));
  expect(sandbox.keepers()).toHaveLength(1);
  await clock.advance(2000);
  await expect.poll(() => sandbox.keepers()).toEqual([]);
  expect(readdirSync(join(runsFolder(sandbox), 'live'))).toEqual([]);
  expect((await finished(await add('true'))).state).toBe('succeeded');
});

test('on a full disk a command is not started, says why, spends no attempt, and runs once there is room', async () => {
  const clock = createTestClock(START);
  const { add, call, finished, sandbox } = await startHosted({ clock });
  await finished(await add('true'));
  const record = join(runsFolder(sandbox), 'live/2.run');
  symlinkSync('/dev/full', record);
  const id = await add('echo ran >> runs');
  await expect
    .poll(() => call('jobs.get', { id }))
    .toMatchObject({ state: 'pending', attempts: 0, reason: 'The disk is full' });
  expect(sandbox.read('runs')).toBe('');

  rmSync(record, { force: true });
  await clock.advance(15_000);
  expect(await finished(id)).toMatchObject({ state: 'succeeded', attempts: 1 });
});

test('output that a full disk refuses does not end the command, and the job says so', async () => {
  const { run, sandbox } = await startHosted();
  await run('true');
  mkdirSync(join(runsFolder(sandbox), 'output'), { recursive: true });
  symlinkSync('/dev/full', join(runsFolder(sandbox), 'output/2.log'));
  expect(await run('echo lost; echo done > proof')).toMatchObject({
    reason: 'Some output could not be stored: the disk is full',
  });
  expect(sandbox.read('proof')).toBe('done\n');
});

test('however long the engine runs, output stays under its total cap, and the oldest goes first', async () => {
  const { run, call, sandbox } = await startHosted({ outputCapBytes: 1_000_000 });
  const folder = (): string => join(runsFolder(sandbox), 'output');
  for (let job = 0; job < 15; job += 1) await run('head -c 200000 /dev/zero');
  await expect.poll(() => readdirSync(folder()).length * 200_000).toBeLessThanOrEqual(1_000_000);
  expect(await call('jobs.output', { id: 1 })).toMatchObject({ text: '', removed: true });
  expect(await call('jobs.output', { id: 15 })).toMatchObject({ nextOffset: 200_000, removed: false });
});
