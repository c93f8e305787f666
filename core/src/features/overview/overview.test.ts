import { expect, test } from 'vitest';
import { hostAt } from '../../../test/overview.ts';
import { HOUR } from '../../contract/index.ts';

test.each([
  ['@hourly', {}, '8 runs are due. When it wakes, the latest runs, and 7 are recorded as missed.'],
  ['@hourly', { catchUp: 'all' }, '8 runs are due. When it wakes, all of them run, one at a time.'],
  [
    '@hourly',
    { catchUp: 'skip' },
    '8 runs are due. When it wakes, nothing runs, and 8 are recorded as missed.',
  ],
  ['0 7 * * *', { tz: 'Asia/Tokyo' }, 'If the computer is asleep at 07:00, this runs when it wakes.'],
  ['0 7 * * *', { catchUp: 'skip' }, 'If the computer is asleep at 07:00, this run is recorded as missed.'],
] as const)(
  'the preview of %s with %j says what happens after eight hours of sleep',
  async (cron, settings, words) => {
    const { call } = await hostAt('09:10');
    expect((await call('schedules.preview', { cron, ...settings })).afterSleep).toContain(words);
  },
);

test('in CSV a name stays text', async () => {
  const { clock, call, schedule } = await hostAt('09:10');
  await schedule('=SUM(1,"2")', '@hourly', 'true');
  clock.jump(HOUR);
  await call('schedules.pause', { name: '=SUM(1,"2")' });
  expect((await call('missed.csv', {})).split('\r\n')[1]).toMatch(
    /^"'=SUM\(1,""2""\)",2027-03-02T10:00:00.000Z,.*,1,false,paused,asleep,/,
  );
});
