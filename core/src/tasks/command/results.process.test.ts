import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startHosted } from '../../../test/hosted.ts';
import { serve } from '../../../test/http-server.ts';
import { startRemoteHost } from '../../../test/remote.ts';
import { until } from '../../../test/sandbox.ts';
import { createSandbox } from '../../../test/world.ts';
import type { NewJob } from '../../contract/index.ts';

const CODES = { okExit: [1, 24], warnExit: [3], skipExit: [75, 127] };

test('each listed exit code has its meaning, and any other fails', async () => {
  const { run } = await startHosted();
  const jobs = await Promise.all([0, 24, 3, 75, 127, 2].map((code) => run(`exit ${code}`, CODES)));
  expect(jobs.map(({ state, result, exitCode, reason }) => [state, result, exitCode, reason])).toEqual([
    ['succeeded', 'ok', 0, null],
    ['succeeded', 'ok', 24, null],
    ['succeeded', 'warning', 3, 'Exit code 3'],
    ['succeeded', 'skipped', 75, 'Exit code 75'],
    ['succeeded', 'skipped', 127, 'Exit code 127'],
    ['failed', null, 2, 'Exit code 2'],
  ]);
});

test('a listed code is no success if Lull had to stop the command', async () => {
  const { run } = await startHosted();
  const job = await run('trap "exit 3" TERM; sleep 60 & wait', { ...CODES, timeoutMs: 300 });
  expect(job).toMatchObject({ state: 'failed', result: null, reason: expect.stringContaining('Timed out') });
});

test('with codes to retry, those get three attempts and every other failure is final', async () => {
  const { run } = await startHosted();
  const cases: [string, NewJob?][] = [
    ['exit 11'],
    ['exit 11', { attempts: 2 }],
    ['[ "$LULL_ATTEMPT" = 2 ] || exit 11'],
    ['exit 12'],
    ['kill -KILL $$'],
    ['sleep 60', { timeoutMs: 100 }],
    ['true', { expect: ['output:done'] }],
    ['true', { before: 'exit 11' }],
  ];
  const jobs = await Promise.all(
    cases.map(([line, more]) => run(line, { retryExit: [11], backoffMs: 1, ...more })),
  );
  expect(jobs.map(({ state, attempts }) => `${state} ${attempts}`)).toEqual([
    'failed 3',
    'failed 2',
    'succeeded 2',
    ...Array<string>(5).fill('failed 1'),
  ]);
});

test('a job that is run again takes the result and the tail of its new run', async () => {
  const { run, call, finished } = await startHosted();
  const { id, ...first } = await run('[ "$LULL_ATTEMPT" = 2 ] || { echo unreadable; exit 3; }', CODES);
  await call('jobs.retry', { ids: [id], anyState: true });
  expect([first, await finished(id)]).toMatchObject([
    { result: 'warning', tail: 'unreadable' },
    { result: 'ok', tail: null, reason: null },
  ]);
  expect((await call('overview', {})).lastDay).toEqual({ succeeded: 1, warned: 0, skipped: 0, failed: 0 });
});

test("a tail is masked and plain, is the command's and not its hooks', and outlasts the output", async () => {
  const { run, call, sandbox } = await startHosted();
  const envFile = sandbox.write('.env', 'TOKEN=hunter2');
  const line = String.raw`printf '1%%\r99%%\n\033[31mbad %s\033[0m\n----\n' "$TOKEN" >&2; exit 1`;
  const { id, output } = await run(line, { envFile, before: 'echo mounted', finally: 'echo unmounted' });
  expect(output).toContain('unmounted');
  rmSync(join(sandbox.home, 'runs'), { recursive: true });
  expect((await call('jobs.get', { id })).tail).toBe('99%\nbad [hidden]');
});

test('a request has a tail too', async () => {
  const { run } = await startHosted();
  const { url } = await serve((response) => response.writeHead(403).end('{"error":"token expired"}'));
  expect((await run({ http: { url } })).tail).toBe('HTTP 403 Forbidden\n{"error":"token expired"}');
});

test('a run that is lost with its keeper gets its tail from what it had written', async () => {
  const { add, finished, output, sandbox } = await startHosted();
  const id = await add(`echo halfway; ${until('never')}`, { onCrash: 'fail' });
  await expect.poll(() => output(id)).toBe('halfway\n');
  for (const pid of sandbox.keepers()) process.kill(pid, 'SIGKILL');
  expect(await finished(id)).toMatchObject({ state: 'failed', tail: 'halfway', runs: [{ outcome: 'lost' }] });
});

test('the command line shows a warning and a skip, lets wait pass them, and explains a failure by its last line', async () => {
  const sandbox = createSandbox();
  const text = async (...args: string[]): Promise<string> => (await sandbox.lull(...args)).stdout;
  await sandbox.json('add', '--warn-exit', '3', '--name', 'a', '--', 'echo one file unreadable; exit 3');
  await sandbox.json('add', '--skip-exit', '75', '--name', 'b', '--', 'exit 75');
  await sandbox.json('add', '--name', 'c', '--', 'echo opening; echo "Fatal: wrong password" >&2; exit 12');
  expect(await text('drain')).toContain('2 completed (1 with a warning, 1 skipped), 1 failed.');
  const waited = await sandbox.lull('wait', '1', '2');
  expect(waited.code).toBe(0);
  expect(waited.stdout).toMatch(/1 +warning .*Exit code 3 · one file unreadable\n +2 +skipped /);
  for (const args of [['jobs'], ['show', '3'], ['attention']])
    expect(await text(...args)).toContain('Exit code 12 · Fatal: wrong password');
  expect(await text('show', '3')).toContain('LAST OUTPUT\n  opening\n  Fatal: wrong password');
  expect(await sandbox.json('show', '3')).toMatchObject({ reason: 'Exit code 12' });

  const refused = await sandbox.lull('add', '--ok-exit', '1', '--http', 'http://127.0.0.1:1/');
  expect([refused.code, refused.stderr]).toEqual([2, expect.stringContaining('A request has no exit code.')]);
});

test('an error in the middle of a long listing is named in every list, and changes no tail of a success', async () => {
  const sandbox = createSandbox();
  const files = 'mkdir -p src && touch $(seq -f src/f%.0f.txt 40) src/error.log';
  const line = `${files}; LC_ALL=C tar -cvf /dev/null src missing src 2>&1`;
  await sandbox.json('add', '--', line);
  await sandbox.json('add', '--', `${line}; true`);
  await sandbox.lull('drain');
  for (const args of [['jobs'], ['show', '1'], ['attention']])
    expect((await sandbox.lull(...args)).stdout).toMatch(/Exit code \d · tar: missing: Cannot stat/);
  expect(await sandbox.json('show', '2')).toMatchObject({ tail: expect.not.stringContaining('Cannot stat') });
});

test('a config file with a code in two lists is refused at its schedule', async () => {
  const { call, sandbox } = await startHosted();
  const text =
    'schedules:\n  s:\n    cron: "@daily"\n    run: "true"\n    okExit: 1,24\n    warnExit: [3, 24]\n';
  expect((await call('config.apply', { file: sandbox.path('lull.yaml'), text })).problems).toMatchObject([
    { message: expect.stringContaining('Exit code 24 cannot mean both a success and a warning.') },
  ]);
});

test("a step's warning or last line reaches its workflow, the workflow's job and their schedule", async () => {
  const { call, finished, sandbox } = await startHosted();
  const text =
    'steps:\n  - { name: copy, run: "cat said; exit $(cat code)", warnExit: 3 }\n  - run: echo done';
  await call('schedules.add', { name: 's', cron: '@yearly', job: { workflow: { text }, cwd: sandbox.work } });
  async function runWith(code: number, said: string) {
    sandbox.write('code', String(code));
    sandbox.write('said', said);
    const job = await finished((await call('schedules.run', { name: 's' })).id);
    const workflow = await call('workflows.get', { id: job.workflowId ?? 0 });
    return { job, workflow, schedule: await call('schedules.get', { name: 's' }) };
  }
  expect(await runWith(1, 'no space')).toMatchObject({
    workflow: { tail: 'no space' },
    schedule: { failure: { reason: 'Step "copy" failed. Exit code 1', tail: 'no space' } },
  });
  const warned = { reason: 'Step "copy" warned. Exit code 3' };
  expect(await runWith(3, 'vanished')).toMatchObject({
    job: { result: 'warning', tail: 'vanished', ...warned },
    workflow: { result: 'warning', steps: [{ jobResult: 'warning', tail: 'vanished' }, { jobResult: 'ok' }] },
    schedule: { failure: null, warning: warned },
  });
});

test("a step's hook that fails after its workflow has ended makes warnings of both, and the drain counts it", async () => {
  const sandbox = createSandbox();
  const file = sandbox.write('flow.yaml', 'steps:\n  - { name: copy, run: "true", onSuccess: "exit 9" }');
  await sandbox.json('add', '--workflow', file);
  expect(await sandbox.json('drain')).toMatchObject({ completed: 1, warned: 1 });
  expect([await sandbox.json('show', '1'), await sandbox.json('workflow', 'show', '1')]).toMatchObject([
    { result: 'warning', reason: expect.stringMatching(/^Step "copy" warned. .*on-success/) },
    { result: 'warning', steps: [{ jobResult: 'warning' }] },
  ]);
});

test("a failed workflow asks for attention with its step's last line", async () => {
  const { call, finished } = await startHosted();
  await call('workflows.start', { text: 'steps: [run: "echo no space; false"]' });
  await finished(1);
  expect(await call('attention.list', {})).toMatchObject([{ message: 'Workflow 1 failed: no space.' }]);
});

test("a skip whose finally hook fails is still a skip, and a pipeline's code is judged as any other", async () => {
  const { run } = await startHosted();
  expect([
    await run('exit 75', { ...CODES, finally: 'false' }),
    await run('(exit 3) | cat', { ...CODES, pipefail: true }),
    await run('(exit 75); echo went on', { ...CODES, errexit: true }),
  ]).toMatchObject([
    { result: 'skipped', reason: expect.stringContaining('finally') },
    { result: 'warning' },
    { result: 'skipped', tail: null },
  ]);
});

test('a worker reports result and tail, and judges expectations on its own paths', async () => {
  const { send, finished, addWorker, sandbox } = await startRemoteHost();
  await addWorker('nas', { flags: ['--map', `/elsewhere=${sandbox.work}`] });
  const expecting = (name: string): NewJob => ({
    cwd: '/elsewhere',
    expect: [`fresh:/elsewhere/${name}`, 'check:test -s a'],
  });
  const ids = [
    await send('echo unreadable; exit 3', CODES),
    await send('exit 75', CODES),
    await send('echo x > a', expecting('a')),
    await send('echo idle', expecting('b')),
  ];
  expect(await Promise.all(ids.map(finished))).toMatchObject([
    { worker: 'nas', result: 'warning', tail: 'unreadable' },
    { result: 'skipped', tail: null },
    { result: 'ok' },
    { state: 'failed', reason: `${sandbox.path('b')} does not exist`, tail: 'idle' },
  ]);
});
