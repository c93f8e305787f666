import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { startHosted, type Hosted } from '../../../test/hosted.ts';
import { createSandbox, START } from '../../../test/world.ts';
import { HOUR } from '../../contract/index.ts';
import { loginEntryFile } from '../../platform/autostart.ts';
import { createTestClock } from '../../timers/test-clock.ts';

const check = async ({ call }: Hosted, name: string) =>
  (await call('doctor', {})).checks.find((each) => each.name === name);

test('the doctor passes a new data folder, and exits 1 when the catalog is not a database', async () => {
  const sandbox = createSandbox();
  expect(await sandbox.lull('doctor')).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^ok +catalog[^]*warning +autostart/),
  });
  writeFileSync(`${sandbox.home}/catalog.db`, 'garbage '.repeat(1000));
  expect(await sandbox.lull('doctor')).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/^failed +catalog.*damaged[^]*ok +path/),
  });
});

test("the doctor names a schedule whose program is not on the login shell's PATH", async () => {
  const sandbox = createSandbox();
  sandbox.write('bin/mine', '', 0o755);
  writeFileSync(`${sandbox.userHome}/.profile`, `PATH=${sandbox.path('bin')}:$PATH`);
  const hosted = await startHosted({}, sandbox);
  const add = (name: string, command: string | string[]) =>
    hosted.call('schedules.add', { name, cron: '@yearly', job: { command } });
  await add('found', 'mine --all');
  await add('shell', 'cd /; A=b mine');
  expect(await check(hosted, 'path')).toMatchObject({ status: 'ok' });
  await add('lost', ['no-such-program']);
  expect(await check(hosted, 'path')).toMatchObject({
    status: 'warning',
    message: 'Schedule "lost" would not find no-such-program.',
  });
});

test('the doctor warns when idle time is unknown, and when there is data but no backup', async () => {
  const hosted = await startHosted({
    clock: createTestClock(START),
    sensors: { idle: () => ({ source: 'unknown', idleMs: 0, locked: false }) },
  });
  expect(await check(hosted, 'idle')).toMatchObject({
    status: 'warning',
    hint: expect.stringContaining('--max-wait'),
    code: 'idle-unknown',
  });
  await hosted.add('true', { delayMs: HOUR });
  expect(await check(hosted, 'backup')).toMatchObject({ status: 'warning', code: 'backup-late' });
  await hosted.call('backups.create', {});
  expect(await check(hosted, 'backup')).toMatchObject({ status: 'ok' });
});

test.each([
  ['Exec=/bin/sh --hidden', 'ok'],
  ['Exec="/bin/sh" "--hidden"', 'ok'],
  ['Exec="/opt/moved away/lull" --hidden', 'failed'],
  ['Exec=/bin/sh\nHidden=true', 'warning'],
])('for the login entry %j, the doctor reports: %s', async (lines, status) => {
  const hosted = await startHosted();
  const file = loginEntryFile(hosted.sandbox.env);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, `[Desktop Entry]\n${lines}\n`);
  expect(await check(hosted, 'autostart')).toMatchObject({ status });
});

test('metrics count jobs, missed runs, timers and recoveries, and escape names in labels', async () => {
  const clock = createTestClock(START);
  const { call, add } = await startHosted({ clock });
  const name = 'a "b" \\ c';
  await call('queues.set', { name: 'later', when: 'manual' });
  await add('true', { queue: 'later' });
  await call('schedules.add', {
    name,
    cron: '0 * * * *',
    tz: 'UTC',
    job: { command: 'true', queue: 'later' },
  });
  await call('workflows.start', { text: 'steps: [{ sleep: 1h }, { sleep: 9d }]' });
  await clock.advance(1000);
  clock.jump(5 * HOUR);
  await clock.advance(30_000);

  await expect
    .poll(async () => (await call('metrics', {})).split('\n'))
    .toEqual(
      expect.arrayContaining([
        'lull_engine_up 1',
        'lull_jobs{queue="later",state="pending"} 2',
        'lull_queue_oldest_wait_seconds{queue="later"} 18031',
        '# TYPE lull_schedule_missed_total counter',
        String.raw`lull_schedule_missed_total{schedule="a \"b\" \\ c"} 4`,
        String.raw`lull_schedule_fire_errors_total{schedule="a \"b\" \\ c"} 0`,
        'lull_workflow_timers 1',
        'lull_swept_timers_total{fate="fired"} 1',
        'lull_recoveries_total{cause="wake"} 1',
        'lull_timer_failures_total{timer="schedules"} 0',
      ]),
    );
});
