import { symlinkSync } from 'node:fs';
import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { CONFIG, startWithConfig, summary } from '../../../test/config.ts';
import type { Hosted } from '../../../test/hosted.ts';
import { jsonSchemaOf } from './json-schemas.ts';

const exported = async ({ call }: Hosted) => (await call('config.export', {})).text;

test('a dry run shows the same difference, and changes nothing', async () => {
  const hosted = await startWithConfig();
  const before = await exported(hosted);
  const dry = await hosted.apply(CONFIG, { dryRun: true });
  expect([dry.applied, await exported(hosted)]).toEqual([false, before]);
  expect((await hosted.apply(CONFIG)).changes).toEqual(dry.changes);
});

test.each([
  ['  bad: { cron: "61 * * * *", run: x }', '61'],
  ['  bad: { cron: "@daily", run: x, queue: hevy }', 'Did you mean "heavy"'],
  ['  bad: { cron: "@daily", run: x, catchup: all }', 'Did you mean "catchUp"'],
  ['  bad: { cron: "@daily", run: x, tz: Europe/Pariss }', 'Europe/Paris'],
  ['  bad: { cron: "0 0 30 2 *", run: x }', 'never'],
  ['  bad: { cron: "@daily", run: x, http: "http://localhost/" }', 'exactly one'],
  ['  bad: { cron: "@daily", run: x, method: POST }', 'belongs to "http"'],
  ['  bad: { cron: "@daily", workflow: absent.yaml }', 'does not exist'],
  ['  bad: { cron: "@daily", run: x, window: 5 }', 'no unit'],
  ['  bad: { run: x }', 'needs a cron'],
  ['  bad: { cron: */5 * * * *, run: x }', 'needs quotes'],
  ['  bad: { cron: @daily, run: x }', 'needs quotes'],
  ['  backup: { cron: "@daily", run: x }', 'unique'],
])('with the mistake %s, nothing is applied, and its line is named', async (line, cause) => {
  const hosted = await startWithConfig();
  const before = await exported(hosted);
  const { applied, problems } = await hosted.apply(`${CONFIG}${line}\n`);
  expect(problems).toEqual([{ line: 5, message: expect.stringContaining(cause) }]);
  expect([applied, await exported(hosted)]).toEqual([false, before]);
});

test.each(['', '# nothing\n'])('a file that holds only %j removes nothing', async (text) => {
  const { apply, call } = await startWithConfig();
  await apply(CONFIG);
  expect((await apply(text)).problems[0]?.message).toContain('declares nothing');
  expect((await call('schedules.list', {})).items).toHaveLength(1);
});

test('a queue with unfinished jobs blocks the whole file', async () => {
  const { apply, call, add } = await startWithConfig();
  await apply(CONFIG);
  await add('true', { queue: 'heavy', delayMs: 1000 });
  expect((await apply('schedules: {}')).problems[0]?.message).toContain('1 unfinished job');
  expect((await call('schedules.list', {})).items).toHaveLength(1);
});

test('what was made by hand or by another file is left alone, unless it is adopted', async () => {
  const { apply, call, sandbox } = await startWithConfig();
  await call('queues.set', { name: 'mine' });
  await call('schedules.add', { name: 'backup', cron: '@hourly', job: { command: 'mine' } });
  await apply('schedules: { other: { cron: "@daily", run: x } }', { file: sandbox.path('other.yaml') });

  expect((await apply(CONFIG)).problems[0]?.message).toMatch(
    /made by hand, and differs in: cron, run.*--adopt/,
  );
  expect((await apply('queues: { mine: }')).problems).toEqual([]);
  expect((await apply('schedules: {}')).changes).toEqual([]);
  const { id } = await call('schedules.get', { name: 'backup' });
  await apply(CONFIG, { adopt: true });
  expect(await call('schedules.get', { name: 'backup' })).toMatchObject({ id, cron: '0 2 * * *' });
  expect(summary(await apply('schedules: {}'))).toEqual(['remove queue heavy', 'remove schedule backup']);
});

test('a file is the same source through a link to its folder', async () => {
  const { apply, sandbox } = await startWithConfig();
  await apply(CONFIG);
  symlinkSync(sandbox.work, `${sandbox.root}/link`);
  expect(summary(await apply('schedules: {}', { file: `${sandbox.root}/link/lull.yaml` }))).toHaveLength(2);
});

test('a schedule paused by hand stays paused, unless the file has the key paused', async () => {
  const { apply, call } = await startWithConfig();
  await apply(CONFIG);
  await call('schedules.pause', { name: 'backup' });
  expect((await apply(CONFIG)).changes).toEqual([]);
  await apply(CONFIG.replace('queue: heavy', 'queue: heavy, paused: no'));
  expect((await call('schedules.get', { name: 'backup' })).state).toBe('active');
});

test('the keys are the flags in camel case, also those of a request', async () => {
  const { apply, call } = await startWithConfig();
  await apply(`schedules:
    ping: { cron: "@daily", http: "http://localhost/", method: PUT, header: "A: b", body: hi, env: [X=1=2], onCrash: rerun }`);
  expect((await call('schedules.get', { name: 'ping' })).job).toMatchObject({
    http: { method: 'PUT', headers: [['A', 'b']], body: 'hi' },
    env: { X: '1=2' },
    onCrash: 'rerun',
  });
});

test('an export fits its schema, changes nothing in its own data folder, and creates the same in another', async () => {
  const [here, there] = [await startWithConfig(), await startWithConfig()];
  const { call } = here;
  await call('queues.set', { name: 'default', concurrency: 2 });
  await call('queues.set', {
    name: 'true',
    when: 'idle',
    idleAfterMs: 90_061,
    maxWaitMs: 1000,
    onReturn: 'finish',
    keepAwake: true,
  });
  await call('queues.set', { name: '<<' });
  await call('queues.pause', { name: '<<' });
  const policies = {
    tz: 'Asia/Tokyo',
    catchUp: 'all',
    catchUpMax: 3,
    windowMs: 3_661_000,
    overlap: 'skip',
    jitterMs: 5,
    alertAfterMs: 1e8,
  } as const;
  const jobs = {
    '010': {
      command: ['printf', '', '010', 'a: b', 'null', ' #x', '\n'],
      queue: 'true',
      attempts: 3,
      backoffMs: 1500,
      timeoutMs: 61_000,
      cwd: '/',
    },
    'two lines': {
      command: ' echo "a"\n\techo $B \n',
      shell: '/bin/bash',
      stdin: 'x\r\n',
      env: { B: '1e3', C: '' },
      envFile: '/e',
      needs: ['ac'],
    },
    request: {
      http: {
        url: 'http://localhost/',
        headers: [
          ['A', 'b: c'],
          ['A', 'd'],
        ] as [string, string][],
        body: '{"id": 1.0}',
      },
      name: 'Ping',
    },
    flow: {
      workflow: { text: 'steps:\n  - sleep: 1h # rest\n', fileName: 'weekly.yaml' },
      priority: 'low' as const,
    },
  };
  for (const [name, job] of Object.entries(jobs))
    await call('schedules.add', { name, cron: '*/5 * * * *', job, ...policies });
  await call('schedules.import', { text: 'A=b\n@reboot echo hi%input\n' });

  const { text, config } = await call('config.export', {});
  expect(parse(text)).toEqual(config);
  expect(new Ajv({ strict: false }).validate(jsonSchemaOf('config'), config)).toBe(true);
  expect(await here.apply(text)).toMatchObject({ changes: [], problems: [] });
  for (const form of [text, JSON.stringify(config)]) {
    expect((await there.apply(form)).problems).toEqual([]);
    expect(await exported(there)).toBe(text);
  }
  for (const [name, job] of Object.entries(jobs))
    expect(await there.call('schedules.get', { name })).toMatchObject({ job, ...policies });
});

test.each<[string, (text: string) => string | Uint8Array]>([
  ['CRLF and a byte-order mark', (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`],
  ['UTF-16', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le')],
  ['Windows-1252', (text) => Buffer.from(text, 'latin1')],
  ['no-break spaces from a web page', (text) => text.replace(/^ {2}(\w+): /gm, '\u00A0\u00A0$1:\u00A0')],
  ['a document marker, comments and no last newline', (text) => `# Mine\n---\n${text.trimEnd()}  # nightly`],
  [
    'JSON with comments',
    (text) => `// Mine\n${JSON.stringify(parse(text)).replace('{', '{ /* "all" */ ')} // end`,
  ],
  ['JSON indented with tabs', (text) => JSON.stringify({ $schema: 'x', ...parse(text) }, null, '\t')],
])('a file saved with %s reads like a clean one', async (_how, save) => {
  const { apply, call, sandbox } = await startWithConfig();
  await apply(CONFIG);
  const file = sandbox.write('lull.yaml', save(CONFIG));
  expect(await call('config.apply', { file })).toMatchObject({ applied: true, changes: [] });
});

test.each([
  ['```yaml\nqueues: {}\n```\n', 'Markdown fence'],
  ['queues:\n\theavy: {}\n', 'Indent with spaces'],
])('the refusal of %j names the cause', async (text, cause) => {
  expect((await (await startWithConfig()).apply(text)).problems[0]?.message).toContain(cause);
});
