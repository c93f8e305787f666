import { expect, test } from 'vitest';
import { createRecorded, OFFICE } from '../../test/machine-week.ts';
import { createSandbox } from '../../test/world.ts';

test('week draws the record, rehearse takes a schedule or a timing, and the record can be stopped and erased', async () => {
  const { sandbox } = createRecorded(OFFICE, 30, new Date().toISOString());
  sandbox.env.TZ = 'UTC';
  const printed = async (...args: string[]) => (await sandbox.lull(...args)).stdout;
  expect(await printed('week')).toContain(`Mon  ${'z'.repeat(18)}######==##########${'z'.repeat(12)}\n`);

  await sandbox.json('schedule', 'add', '2 am', '0 2 * * mon-fri', '--catch-up', 'skip', '--', 'true');
  expect(await printed('schedule', 'rehearse', '2 am')).toMatch(
    /On time 0 of 20 runs, missed on 20\.\n.*x{2}.*\nAt 10:00 .* on 20\. That timing is "0 10 \* \* mon-fri"\./,
  );
  expect(await sandbox.json('schedule', 'rehearse', '2 am', '--cron', '0 11 * * *')).toMatchObject({
    daily: true,
    onTime: 20,
    missed: 8,
  });
  expect(await sandbox.json('schedule', 'rehearse', '0 11 * * mon-fri', '--queue', 'idle')).toMatchObject({
    late: 20,
    waitsFor: ['lull'],
  });

  expect(await sandbox.json('settings', '--record-week', 'off')).toMatchObject({ recordWeek: false });
  expect(await printed('week', 'erase')).toMatch(/^Erased 2[78] days of record\. Recording is off\./);
  expect(await sandbox.json('week')).toMatchObject({ days: null, history: { recordedMs: 0 } });
});

test('rehearse tells a mistyped name from a mistaken timing', async () => {
  const sandbox = createSandbox();
  const [name, timing] = [
    await sandbox.lull('schedule', 'rehearse', 'backup'),
    await sandbox.lull('schedule', 'rehearse', '0 25 * * *'),
  ];
  expect(name.stderr).toContain('no schedule');
  expect(timing.stderr).toContain('not a usable cron expression');
});
