import { execFileSync } from 'node:child_process';
import { expect, onTestFinished, test, vi } from 'vitest';
import { hostAt } from '../../../test/overview.ts';
import type { Sandbox } from '../../../test/sandbox.ts';
import { createSandbox } from '../../../test/world.ts';
import { HOUR } from '../../contract/index.ts';
import { Zone } from './calendar/zone.ts';

/** Installs rules in which Tokyo, nine hours ahead of UTC for the runtime, has this offset. */
function installRules(sandbox: Sandbox, offset: string): string {
  const source = sandbox.write('rules', `Zone UTC 0 - UTC\nZone Asia/Tokyo ${offset} - JST\n`);
  execFileSync('/usr/sbin/zic', ['-d', sandbox.path(`zones${offset}`), source]);
  return sandbox.path(`zones${offset}`);
}

test("a schedule follows the system's zone rules, also when they are updated while it waits, and runs once", async () => {
  const rules = createSandbox();
  onTestFinished(() => Zone.followRules('none'));
  vi.stubEnv('TZDIR', installRules(rules, '9'));
  const { call, clock, schedule } = await hostAt('09:00');
  const read = () => call('schedules.get', { name: 's' });
  await schedule('s', '0 21 * * *', 'true', { tz: 'Asia/Tokyo' });
  expect(await read()).toMatchObject({ nextAt: '2027-03-02T12:00:00.000Z' });

  vi.stubEnv('TZDIR', installRules(rules, '10'));
  await clock.advance(15_000);
  expect(await read()).toMatchObject({ nextAt: '2027-03-02T11:00:00.000Z' });
  expect(await schedule('other', '@yearly', 'true', { tz: 'Asia/Tokyo' })).toMatchObject({
    warnings: [expect.stringContaining("The system's rules for Asia/Tokyo differ")],
  });

  clock.jump(2 * HOUR);
  await expect.poll(() => clock.advance(15_000).then(read)).toMatchObject({ fired: 1 });
  vi.stubEnv('TZDIR', installRules(rules, '8'));
  await clock.advance(15_000);
  expect(await read()).toMatchObject({ fired: 1, nextAt: '2027-03-03T13:00:00.000Z' });
});

test.each([
  ['Asia/Tokyo', '9', 'ok', 'Schedules follow the time zone Asia/Tokyo.'],
  ['Asia/Tokyo', '10', 'warning', 'differ from those built into Lull'],
  ['<+0317>-3:17', '9', 'warning', 'time zone'],
])('the doctor compares TZ=%s, at an offset of %s, with date', async (TZ, offset, status, words) => {
  const sandbox = createSandbox();
  Object.assign(sandbox.env, { TZ, TZDIR: installRules(sandbox, offset) });
  expect((await sandbox.json('doctor')).checks).toContainEqual(
    expect.objectContaining({ name: 'time', status, message: expect.stringContaining(words) }),
  );
});
