import { expect, test } from 'vitest';
import { hostAt } from '../../../test/overview.ts';
import { HOUR, MINUTE, SECOND, type Call, type Input, type TimelineLane } from '../../contract/index.ts';

async function readLane(call: Call, buckets = 120): Promise<TimelineLane | undefined> {
  return (await call('timeline', { pastMs: 4 * HOUR, futureMs: 4 * HOUR, buckets })).lanes[0];
}

const timesOf = (lane: TimelineLane | undefined, wanted: string): string[] | undefined =>
  lane?.marks.filter(({ type }) => type === wanted).map(({ at }) => at.slice(11, 16));

test('a lane has the grid of an interval and the one due time of a since timing', async () => {
  const { clock, call, schedule, finished } = await hostAt('09:00');
  await schedule('backup', '@every 1h since success', 'true', { or: ['@every 100m', '@on wake'] });
  await clock.advance(SECOND);
  await finished(1);
  const lane = await readLane(call);
  expect(timesOf(lane, 'run')).toEqual(['09:00']);
  expect(timesOf(lane, 'upcoming')).toEqual(['10:00', '10:40', '12:20']);
  expect(lane).toMatchObject({
    nextAt: '2027-03-02T10:00:01.000Z',
    timings: [{ type: 'since' }, { type: 'calendar' }, { type: 'event' }],
  });
});

test('among several runs a warning stands out, and a skip only if nothing else ran', async () => {
  const { call, schedule, finished, sandbox } = await hostAt('09:00');
  const job = { command: 'exit $(cat code)', cwd: sandbox.work, warnExit: [3], skipExit: [75] };
  await schedule('backup', '@yearly', '', { job });
  const shown = [];
  for (const code of [75, 0, 3, 0, 1]) {
    sandbox.write('code', String(code));
    await finished((await call('schedules.run', { name: 'backup' })).id);
    const lane = await readLane(call);
    shown.push([lane?.marks.map(({ state, result }) => result ?? state).join(), lane?.note?.text]);
  }
  expect(shown).toEqual([
    ['skipped', '1 skipped'],
    ['ok', '1 skipped'],
    ['warning', '1 warning'],
    ['warning', '1 warning'],
    ['failed', 'failed, exit 1'],
  ]);
  expect(await readLane(call)).toMatchObject({ ran: 5, warned: 1, skipped: 1, failed: 1 });
});

test('misses that a gap asked for are marked as expected, and hide no other miss', async () => {
  const { clock, call, schedule, finished } = await hostAt('08:30');
  await schedule('backup', '@hourly', 'true', { minGapMs: 90 * MINUTE, catchUp: 'skip', windowMs: MINUTE });
  await clock.advance(30 * MINUTE);
  await finished(1);
  await clock.advance(HOUR);
  expect(await readLane(call)).toMatchObject({
    marks: expect.arrayContaining([expect.objectContaining({ reason: 'min-gap', expected: true })]),
    missed: 1,
    expected: 1,
    note: null,
  });

  clock.jump(90 * MINUTE);
  await clock.advance(MINUTE);
  const lane = await readLane(call, 1);
  expect(lane).toMatchObject({ missed: 2, expected: 1, note: { tone: 'warning', text: '1 missed' } });
  expect(lane?.marks.filter(({ type }) => type === 'missed')).toMatchObject([{ count: 2, expected: false }]);
});

test('lanes are found by name and by their problems within the span, a page at a time', async () => {
  const { clock, call, schedule, finished } = await hostAt('09:00');
  const commands = { 'db fine': 'true', 'db fails': 'exit 1', 'web fine': 'true', 'web warns': 'exit 3' };
  for (const [name, command] of Object.entries(commands)) {
    await schedule(name, '@yearly', '', { job: { command, warnExit: [3] } });
    await finished((await call('schedules.run', { name })).id);
  }
  const find = async (wanted: Partial<Input<'timeline'>>): Promise<[string[], number | null]> => {
    const { lanes, next } = await call('timeline', { pastMs: HOUR, futureMs: 0, ...wanted });
    return [lanes.map((lane) => lane.schedule), next];
  };
  expect(await find({ search: 'WEB' })).toEqual([['web fine', 'web warns'], null]);
  expect(await find({ search: 'db', problems: true })).toEqual([['db fails'], null]);
  expect(await find({ problems: true, limit: 1 })).toEqual([['db fails'], 2]);
  expect(await find({ problems: true, limit: 1, cursor: 2 })).toEqual([['web warns'], null]);
  await clock.advance(HOUR + MINUTE);
  expect(await find({ problems: true })).toEqual([[], null]);
});
