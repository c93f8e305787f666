import { expect, test } from 'vitest';
import { startHosted } from '../../../test/hosted.ts';
import { at } from '../../../test/scheduled.ts';
import { createTestClock } from '../../timers/test-clock.ts';

test('a first schedule that is added right after the host has started fires on time', async () => {
  const clock = createTestClock(at('08:59:59'));
  const { call } = await startHosted({ clock });
  await call('queues.pause', { name: 'default' });
  await call('schedules.add', { name: 's', cron: '0 9 * * *', tz: 'UTC', job: { command: 'true' } });
  await clock.advance(1000);
  expect(await call('schedules.get', { name: 's' })).toMatchObject({ fired: 1 });
});
