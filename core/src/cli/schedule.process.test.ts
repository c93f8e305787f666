import { execFileSync } from 'node:child_process';
import { renameSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { LAUNCHER } from '../../test/sandbox.ts';
import { createSandbox } from '../../test/world.ts';

test('with no engine a schedule is stored and fires nothing; drain then ticks, and missed has the rest', async () => {
  const sandbox = createSandbox();
  const added = await sandbox.json(
    'schedule',
    'add',
    'tick',
    '* * * * * *',
    '--',
    'echo $LULL_SCHEDULED_FOR',
  );
  expect(added).toMatchObject({
    name: 'tick',
    cron: '* * * * * *',
    state: 'active',
    lastFiredAt: null,
    lastError: null,
  });
  await expect
    .poll(
      async () => (await sandbox.json('jobs')).length === 0 && Date.now() > Date.parse(added.nextAt) + 1000,
    )
    .toBe(true);

  expect(await sandbox.json('drain', '--max-jobs', '1')).toMatchObject({ completed: 1 });
  const job = (await sandbox.json('jobs', '--schedule', 'tick')).at(-1);
  expect((await sandbox.lull('logs', String(job.id))).stdout).toBe(`${job.scheduledFor}\n`);
  const range = (await sandbox.json('missed')).at(-1);
  expect(range).toMatchObject({
    schedule: 'tick',
    reason: 'superseded',
    cause: 'stopped',
    first: added.nextAt,
    atLeast: false,
  });
  expect(await sandbox.json('missed', 'run', String(range.id))).toMatchObject({
    added: range.count,
    skipped: 0,
  });
  expect((await sandbox.json('missed', 'acknowledge', '--all')).changed).toBeGreaterThan(0);
});

test('edit changes what is given and keeps the rest', async () => {
  const sandbox = createSandbox();
  await sandbox.json(
    'schedule',
    'add',
    's',
    '@daily',
    '--tz',
    'Asia/Tokyo',
    '--jitter',
    '5m',
    '--env',
    'A=1',
    '--timeout',
    '1h',
    '--',
    'echo',
    'a b',
  );
  expect(await sandbox.json('schedule', 'edit', 's', '--env', 'B=2', '--jitter', 'none')).toMatchObject({
    cron: '@daily',
    tz: 'Asia/Tokyo',
    jitterMs: null,
    job: { command: ['echo', 'a b'], cwd: sandbox.work, env: { A: '1', B: '2' }, timeoutMs: 3_600_000 },
  });
  expect(
    (await sandbox.json('schedule', 'edit', 's', '--http', 'http://127.0.0.1:1/')).job,
  ).not.toHaveProperty('command');
});

test('next prints an array of times, and a backfill takes both ends', async () => {
  const sandbox = createSandbox();
  expect(
    await sandbox.json(
      'schedule',
      'next',
      '30 2 * * *',
      '--tz',
      'America/New_York',
      '--after',
      '2027-03-13T12:00Z',
      '--count',
      '2',
    ),
  ).toEqual(['2027-03-14T07:00:00.000Z', '2027-03-15T06:30:00.000Z']);
  await sandbox.json('schedule', 'add', 's', '@daily', '--', 'true');
  expect(
    await sandbox.json('schedule', 'backfill', 's', '--from', '2020-03-01', '--to', '2020-03-07'),
  ).toMatchObject({ added: 7, skipped: 0 });
});

test('a crontab imports from standard input', () => {
  const { env } = createSandbox();
  const input = Buffer.from('\uFEFF@daily /bin/true\r\nnonsense', 'utf16le');
  const printed = execFileSync(process.execPath, [LAUNCHER, 'schedule', 'import', '-', '--json'], {
    env,
    input,
    encoding: 'utf8',
  });
  expect(JSON.parse(printed)).toMatchObject({
    entries: [{ cron: '@daily', command: '/bin/true' }],
    problems: [{ line: 2 }],
    warnings: [],
  });
});

test("a running engine follows a change of the system's zone", async () => {
  const sandbox = createSandbox();
  const point = (zone: string): void => {
    symlinkSync(`/usr/share/zoneinfo/${zone}`, sandbox.path('link'));
    renameSync(sandbox.path('link'), sandbox.path('localtime'));
  };
  point('Europe/Paris');
  sandbox.env.TZ = `:${sandbox.path('localtime')}`;
  await sandbox.serve();
  expect(await sandbox.json('schedule', 'add', 'local', '0 12 1 1 *', '--', 'true')).toMatchObject({
    nextAt: expect.stringContaining('T11:00'),
  });
  point('Europe/London');
  // Any change to the schedules brings the next tick forward.
  await sandbox.json('schedule', 'add', 'other', '@yearly', '--', 'true');
  await expect
    .poll(() => sandbox.json('schedule', 'show', 'local'))
    .toMatchObject({ zone: 'Europe/London', nextAt: expect.stringContaining('T12:00') });
});

test.each([
  ['schedule add s 0 2 * * * -- true', /Put it in quotes/],
  ['schedule add s @often -- true', /the nicknames are/],
  ['schedule add s @daily --tz Europe/Pariss -- true', /Did you mean "Europe\/Paris"/],
  ['schedule add s @daily --queue nope -- true', /no queue named "nope"/],
  ['schedule pause nope', /no schedule named "nope".*lull schedule list/],
  ['jobs --schedule nope', /no schedule named "nope"/],
  ['schedule import nope.txt', /nope\.txt cannot be read: it does not exist/],
  ['missed run 7', /no missed range 7/],
])('lull %s exits 2 with cause and fix', async (line, message) => {
  expect(await createSandbox().lull(...line.split(' '))).toEqual({
    code: 2,
    stdout: '',
    stderr: expect.stringMatching(message),
  });
});

test('edit clears an option that is given as none, and says how many waiting jobs take the change', async () => {
  const sandbox = createSandbox();
  const options = {
    timeout: '1h',
    attempts: '3',
    backoff: '5s',
    priority: 'low',
    'on-crash': 'fail',
    window: '2h',
  };
  const flags = (value?: string) =>
    Object.entries(options).flatMap(([flag, own]) => [`--${flag}`, value ?? own]);
  await sandbox.json('schedule', 'add', 's', '@yearly', ...flags(), '--', 'true');
  await sandbox.json('schedule', 'run', 's');

  expect((await sandbox.lull('schedule', 'edit', 's', ...flags('none'))).stderr).toContain(
    '1 waiting job takes the change.',
  );
  const { job, settings } = await sandbox.json('schedule', 'show', 's');
  expect([Object.keys(job).sort(), settings]).toEqual([['command', 'cwd', 'path'], {}]);
  expect((await sandbox.json('show', '1')).payload).not.toHaveProperty('timeoutMs');
  expect((await sandbox.lull('schedule', 'remove', 's')).stderr).toContain('1 waiting job stays');
});

test('a flag that a pass over a batch ignores gets one warning', async () => {
  const sandbox = createSandbox();
  await sandbox.json('each', '.', '--name', 'f', '--', 'true', '{}');
  for (const command of [['add'], ['schedule', 'add', 's', '@yearly']]) {
    const { stderr } = await sandbox.lull(
      ...command,
      '--batch',
      'f',
      '--method',
      'POST',
      '--header',
      'a: b',
      '--timeout',
      '1m',
    );
    expect(stderr.match(/--\w+(?= has no effect on a pass over a batch)/g)?.toSorted()).toEqual([
      '--header',
      '--method',
      '--timeout',
    ]);
  }
});

test('backfill says what it runs again, and warns of days that have had a run', async () => {
  const sandbox = createSandbox();
  const backfill = () =>
    sandbox.lull('schedule', 'backfill', 's', '--from', '2020-03-02', '--to', '2020-03-04');
  await sandbox.json('schedule', 'add', 's', '0 9 * * *', '--', 'true');
  await backfill();
  await sandbox.json('cancel', '1', '2');
  expect((await backfill()).stdout).toBe(
    'Added 2 runs. 2 of them had failed or been cancelled. 1 occurrence is waiting or running already.\n',
  );
  await sandbox.json('schedule', 'edit', 's', '--cron', '30 9 * * *');
  expect((await backfill()).stderr).toContain('Warning: 3 days have already had a run');
});
