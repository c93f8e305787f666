import { execFile, execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { request } from 'node:http';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { startHosted } from '../../test/hosted.ts';
import { LAUNCHER, Sandbox } from '../../test/sandbox.ts';
import { createSandbox, createWorld } from '../../test/world.ts';
import { Connection } from '../client/connection.ts';
import { engineSocket } from '../client/home.ts';
import { LIMITS } from '../contract/index.ts';
import { connectTo } from '../platform/ipc/local-socket.ts';
import { defineTask } from '../queue/task.ts';

const run = promisify(execFile);

// All the tests share one engine, so each also shows that the engine survived the earlier ones.
const sandbox = new Sandbox();
sandbox.env.NODE_OPTIONS = '--max-old-space-size=256';
let address = '';

beforeAll(async () => {
  const engine = sandbox.spawn('serve', '--web', '0');
  for await (const line of createInterface(engine.stdout))
    if ((address = /http:\S+/.exec(line)?.[0] ?? '')) break;
});
afterAll(() => sandbox.remove());

// oxlint-disable-next-line typescript/no-explicit-any
async function post(method: string, input: unknown): Promise<any> {
  const body = typeof input === 'string' ? input : JSON.stringify(input);
  return (await fetch(`${address}api/${method}`, { method: 'POST', body })).json();
}

const refusal = (message: string) => ({
  error: { code: 'invalid', message: expect.stringContaining(message) },
});

async function problemsOf(config: string): Promise<string[]> {
  const input = { file: sandbox.path('lull.yaml'), text: config, dryRun: true };
  const { value } = await post('config.apply', input);
  return value.problems.map(({ message }: { message: string }) => message);
}

const lines = (count: number, line: (index: number) => string): string =>
  Array.from({ length: count }, (_, index) => `${line(index)}\n`).join('');
const withBody = (body: string): string =>
  `schedules:\n  a: { cron: "@daily", http: "${address}", body: ${body} }`;
const brackets = (depth: number): string => '['.repeat(depth) + ']'.repeat(depth);

test('the library works at each limit, and past it names the value, the limit and the fix', async () => {
  const script = join(import.meta.dirname, '../../test/library-limits.js');
  const { stdout } = await run(process.execPath, [script, createSandbox().home], { env: sandbox.env });
  const fix = 'Put the data in a file, and pass its path.';
  const past = {
    payload: `The payload is 8,000,001 characters long, and the limit is 8,000,000. ${fix}`,
    carry: `The carry is 8,000,001 characters long, and the limit is 8,000,000. ${fix}`,
    key: 'The key is 10,001 characters long, and the limit is 10,000. Use a hash of it.',
    kind: 'Use 1 to 100 letters',
    name: 'Use 1 to 64 characters',
    result: `Its result is 1,000,001 characters long, and the limit is 1,000,000. ${fix}`,
    signal: `The signal's data is 1,000,001 characters long, and the limit is 1,000,000. ${fix}`,
    steps: 'at most 1,000 steps. Use a batch',
    nesting: 'more than 10 deep. Flatten them.',
    loop: 'more than 10 deep. Flatten them.',
    stepPayloads: 'up to "step-3" is 8,000,001 characters long',
  };
  expect(JSON.parse(stdout)).toEqual(
    Object.fromEntries(
      Object.entries(past).map(([name, why]) => [name, ['works', expect.stringContaining(why)]]),
    ),
  );
});

test.each([
  ['The config /dev/zero', 'lull apply /dev/zero'],
  ['Standard input', 'yes | lull schedule import -'],
  ['The workflow pipe', 'mkfifo pipe; yes >pipe 2>&- & lull workflow start pipe'],
])('%s never ends, and is refused', async (what, line) => {
  const script = `lull() { "$0" '${LAUNCHER}' "$@"; }; ${line}`;
  await expect(
    run('sh', ['-c', script, process.execPath], { cwd: sandbox.work, env: sandbox.env }),
  ).rejects.toMatchObject({
    code: 2,
    stderr: `${what} is larger than 1 MB. Check that it is the right file, or split it.\n`,
  });
});

test('a file is read up to its limit, and the engine waits on no pipe or device', async () => {
  const check = (file: string) => post('schedules.import', { file, dryRun: true });
  const table = (over: number) => '@daily true\n#'.padEnd(LIMITS.fileBytes + over, '#');
  expect((await check(sandbox.write('full', table(0)))).value.entries).toHaveLength(1);
  expect(await check(sandbox.write('over', table(1)))).toMatchObject(refusal('is larger than 1 MB'));
  expect(await post('schedules.import', { text: table(1) })).toMatchObject(refusal('1,000,000 characters'));

  execFileSync('mkfifo', [sandbox.path('silent')]);
  for (const file of [sandbox.path('silent'), '/dev/zero']) {
    expect(await check(file)).toMatchObject(refusal('it is not a file'));
    expect(await post('config.apply', { file })).toMatchObject(refusal('it is not a file'));
    const { id } = (await post('jobs.add', { command: 'true', envFile: file })).value;
    await expect
      .poll(async () => (await post('jobs.get', { id })).value.reason)
      .toContain('it is not a file');
  }
});

test('200 schedules can share one anchor, and a mistake in it is reported once', async () => {
  const config = (attempts: string): string =>
    `schedules:\n  first: &shared\n    cron: "0 2 * * *"\n    run: "true"\n    paused: true\n    attempts: ${attempts}\n` +
    lines(199, (index) =>
      index % 2 ? `  s${index}: *shared` : `  s${index}: { <<: *shared, cron: "0 3 * * *" }`,
    );
  const { changes } = await sandbox.json('apply', '--dry-run', sandbox.write('shared.yaml', config('3')));
  expect(changes).toHaveLength(200);
  for (const { keys } of changes) expect(keys).toContainEqual({ key: 'attempts', from: null, to: '3' });
  expect(
    await problemsOf(
      config('3')
        .replace('"true"', '[]')
        .replaceAll(/.*<<.*/g, ''),
    ),
  ).toEqual(['"run" must start with a program.']);
});

const doubling = (use: (alias: string) => string): string =>
  `a0: &a0 { x: y }\n${lines(40, (index) => `a${index + 1}: &a${index + 1} ${use(`*a${index}`)}`)}`;

test.each<[string, () => string, string]>([
  [
    'aliases of aliases',
    () => doubling((alias) => `[${alias}, ${alias}]`),
    'aliases written out, it has more than 100,000',
  ],
  [
    'merges of merges',
    () => doubling((alias) => `{ <<: [${alias}, ${alias}] }`),
    'aliases written out, it has more than 100,000',
  ],
  [
    'a few aliases of a long text',
    () => withBody(`[&a ${'x'.repeat(900_000)}${', *a'.repeat(90)}]`),
    'more than 8 MB of text',
  ],
  ['an alias of itself', () => withBody('&a [*a]'), '*a is inside the value that it refers to'],
  [
    'aliases that nest',
    () => `a: &a ${brackets(60)}\nb: ${brackets(60).replace('[]', '[*a]')}`,
    'more than 100 deep',
  ],
  ['brackets that never close', () => '['.repeat(LIMITS.fileBytes), 'more than 100 deep'],
  ['lists in lists', () => '- '.repeat(LIMITS.fileBytes / 2), 'more than 100 deep'],
  ['half a million values', () => `[${'a,'.repeat(499_000)}]`, 'more than 100,000 keys and values'],
])('a config of %s is refused', async (_name, config, why) => {
  expect(await problemsOf(config())).toEqual([expect.stringContaining(why)]);
});

test('YAML is read up to its limits', async () => {
  expect(await problemsOf(withBody(brackets(LIMITS.nesting - 3)))).toEqual([]);
  expect(await problemsOf(withBody(brackets(LIMITS.nesting - 2)))).toEqual([
    expect.stringContaining('100 deep'),
  ]);

  // There are 11 keys and values besides the lists of 1,000.
  const values = (over: number) =>
    withBody(`[&a [${'1,'.repeat(999)}]${', *a'.repeat(98)}${', 1'.repeat(989 + over)}]`);
  expect(await problemsOf(values(0))).toEqual([]);
  expect(await problemsOf(values(1))).toEqual([expect.stringContaining('100,000 keys and values')]);

  const steps = lines(LIMITS.steps, (index) => `- { http: "${address}", body: { n: ${index} } }`);
  expect((await post('workflows.check', { text: `steps:\n${steps}` })).value.steps).toHaveLength(
    LIMITS.steps,
  );
});

test('what a file repeats for each schedule counts each time', async () => {
  sandbox.write('long.yaml', `steps: [{ sleep: 1s }]\n#`.padEnd(999_000, '#'));
  const config = (count: number) =>
    `schedules:\n${lines(count, (n) => `  s${n}: { cron: "@daily", workflow: long.yaml }`)}`;
  expect(await problemsOf(config(8))).toEqual([]);
  expect(await problemsOf(config(500))).toEqual([expect.stringContaining('more than 8 MB of text')]);

  const jobs = lines(2500, (index) => `@daily echo ${index}`);
  for (const variables of [`A=${'x'.repeat(900_000)}\n`, lines(2500, (index) => `A${index}=1`)])
    expect(await post('schedules.import', { text: variables + jobs })).toMatchObject(
      refusal('the variables above it'),
    );
});

test('a crontab can have 5,000 lines, of any length', async () => {
  const check = (table: string) => post('schedules.import', { text: table, dryRun: true });
  const table = (over: number) => `${'#\n'.repeat(LIMITS.crontabLines - 1 + over)}@daily true\n`;
  expect((await check(table(0))).value.entries).toHaveLength(1);
  expect(await check(table(1))).toMatchObject(refusal('more than 5,000 lines'));
  for (const long of [`A=x${' '.repeat(990_000)}y\n@daily true`, `@daily ${'x'.repeat(990_000)}`])
    expect((await check(long)).value.entries).toHaveLength(1);
});

test.each<[string, string, (over: number) => object, string]>([
  ['a key', 'jobs.add', (over) => ({ key: 'k'.repeat(LIMITS.keyLength + over) }), 'limit is 10,000'],
  ['needs', 'jobs.add', (over) => ({ needs: Array(LIMITS.needs + over).fill('ac') }), 'at most 20'],
  [
    'a need',
    'jobs.add',
    (over) => ({ needs: ['check:'.padEnd(LIMITS.needLength + over, ':')] }),
    'at most 10,000',
  ],
  ['attempts', 'jobs.add', (over) => ({ attempts: LIMITS.attempts + over }), 'at most 10,000'],
  [
    'standard input',
    'jobs.add',
    (over) => ({ stdin: 'x'.repeat(LIMITS.payloadLength - 1000 + over * 1000) }),
    'limit is 8,000,000',
  ],
  ['globs', 'batches.preview', (over) => ({ globs: Array(LIMITS.patterns + over).fill('*') }), 'at most 100'],
  [
    'a glob',
    'batches.preview',
    (over) => ({ globs: ['x'.repeat(LIMITS.patternLength + over)] }),
    'at most 1,000',
  ],
])('the limit on %s holds over the web', async (_name, method, fields, why) => {
  const job = { command: 'true {}' };
  const base = method === 'jobs.add' ? { ...job, delayMs: 1e9 } : { folder: sandbox.work, job };
  expect(Object.keys(await post(method, { ...base, ...fields(0) }))).toEqual(['value']);
  expect(await post(method, { ...base, ...fields(1) })).toMatchObject(refusal(why));
});

test("a signal's data is taken up to its limit", async () => {
  const { id } = (await post('workflows.start', { text: 'steps: [{ wait: go }]' })).value;
  const signal = (over: number) =>
    post('workflows.signal', { id, name: 'go', data: 'x'.repeat(LIMITS.resultLength + over) });
  expect(await signal(1)).toMatchObject(refusal('the limit is 1,000,000'));
  expect(await signal(0)).toMatchObject({ value: { state: 'succeeded' } });
});

test('a request past a limit gets the same reason from the socket, the web and the window', async () => {
  const connection = await Connection.open(sandbox.home);
  onTestFinished(() => connection?.close());
  const { host } = await startHosted();
  for (const ask of [
    post,
    (method: string, input: unknown) => connection?.request(method, input),
    host.api,
  ]) {
    const cancel = (ids: unknown) => ask('jobs.cancel', { ids });
    expect(await cancel('x'.repeat(LIMITS.requestBytes))).toMatchObject(refusal('larger than 16 MB'));
    expect(await cancel(JSON.parse(brackets(LIMITS.nesting)))).toMatchObject(refusal('more than 100 deep'));
    expect(await cancel(Array(LIMITS.values).fill({}))).toMatchObject(
      refusal('more than 100,000 keys and values'),
    );
    expect(await ask('status', {})).toHaveProperty('value');
  }
  for (const body of [`[${'{},'.repeat(5_000_000)}{}]`, brackets(7_000_000)])
    expect(await post('status', body)).toMatchObject(refusal('The request '));
  expect(await post('jobs.cancel', { ids: Array(LIMITS.values - 3).fill('x') })).toMatchObject(
    refusal('cannot be used'),
  );
});

test('a request that never ends is answered while it is still being sent', async () => {
  const flood = Buffer.alloc(LIMITS.requestBytes + 1, ' ');
  const sending = request(`${address}api/status`, { method: 'POST' });
  sending.on('error', () => {}).write(flood);
  const [response] = await once(sending, 'response');
  expect([response.statusCode, JSON.parse(await text(response))]).toMatchObject([413, refusal('16 MB')]);
  sending.destroy();

  const socket = await connectTo(engineSocket(sandbox.home));
  if (!socket) throw new Error('The engine is gone.');
  onTestFinished(() => void socket.destroy());
  const replies: unknown[] = [];
  createInterface(socket).on('line', (line) => line.startsWith('{"id"') && replies.push(JSON.parse(line)));
  socket.write('{"id":7,');
  for (let round = 0; round < 20; round += 1) socket.write(flood);
  await expect.poll(() => replies).toMatchObject([{ id: 7, ...refusal('16 MB') }]);
  socket.write(`\n${'{"id":8,"method":"status"}'.padEnd(LIMITS.requestBytes)}\n`);
  await expect.poll(() => replies).toMatchObject([{ id: 7 }, { id: 8, value: {} }]);
});

test('a payload too deep to send is shown as text, and long names and notes are truncated', async () => {
  const { engine } = createWorld();
  const task = defineTask({ kind: 'any', payload: { parse: (value) => value } });
  const shown = (depth: number) => engine.job(engine.enqueue(task, JSON.parse(brackets(depth))).id).payload;
  expect(shown(LIMITS.nesting)).toBeInstanceOf(Array);
  expect(shown(LIMITS.nesting + 1)).toBe(brackets(LIMITS.nesting + 1));

  engine.handle(task, ({ progress }) => progress({ done: 0, note: 'x'.repeat(1e6) }));
  await engine.runOne();
  expect(engine.job(1).progress?.note).toHaveLength(LIMITS.reasonLength);

  await post('schedules.add', {
    name: 'long',
    cron: '@yearly',
    job: { command: 'true', name: 'x'.repeat(1e6) },
  });
  expect((await post('schedules.run', { name: 'long' })).value.name).toHaveLength(LIMITS.jobNameLength);
});

test('an export that is too large to apply says so', async () => {
  const warnings = async () => (await post('config.export', {})).value.warnings;
  await post('schedules.add', {
    name: 'big',
    cron: '@yearly',
    job: { command: 'cat', stdin: 'x'.repeat(LIMITS.fileBytes) },
  });
  expect(await warnings()).toEqual([expect.stringContaining('larger than 1 MB')]);
  await Promise.all(['big', 'long'].map((name) => post('schedules.remove', { name })));
  expect(await warnings()).toEqual([]);
});
