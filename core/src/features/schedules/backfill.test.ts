import { expect, test } from 'vitest';
import { at, createScheduled } from '../../../test/scheduled.ts';
import { note } from '../../../test/world.ts';
import { DAY, rangeState } from '../../contract/index.ts';
import { backfill, makeUp } from './backfill.ts';
import { scheduleContext } from './context.ts';
import { editSchedule } from './editing.ts';
import { acknowledge, countMisses, countOpenMissedRuns } from './ledger-reader.ts';

const LAST_WEEK = { from: at('2027-02-22T00:00'), to: at('2027-02-28T23:59') };

test('backfilled runs that were cancelled are run again, also after pruning, and each occurrence counts once', async () => {
  const { add, engine, clock, schedule } = await createScheduled();
  engine.handle(note, () => {});
  add('0 9 * * *');
  await engine.schedules.backfill('s', LAST_WEEK);
  for (const id of [1, 2, 3, 4, 5]) engine.cancel(id);
  clock.jump(31 * DAY);
  expect(await engine.prune()).toBe(5);

  const again = { added: 5, again: 5, skipped: 2, unfinished: 2, warnings: [] };
  expect(await engine.schedules.backfill('s', LAST_WEEK)).toMatchObject(again);
  expect((await engine.drain()).completed).toBe(7);
  expect(await engine.schedules.backfill('s', LAST_WEEK)).toMatchObject({
    added: 0,
    skipped: 7,
    unfinished: 0,
  });
  expect(schedule()?.fired).toBe(7);
});

/** Has one range of three misses, from 08:00 to 10:00. */
async function createMissed() {
  const world = await createScheduled();
  const context = scheduleContext(world.runtime);
  world.add('@hourly', { catchUp: 'skip' });
  world.jumpTo('10:30');
  await world.engine.schedules.tick();
  const ranges = () => world.engine.schedules.missed();
  const status = () => [
    ...ranges().map(rangeState),
    countMisses(context, {}).occurrences,
    countOpenMissedRuns(context).runs,
  ];
  return { ...world, context, range: () => ranges()[0], status };
}

test('each run of only the latest takes the latest that is still missed', async () => {
  const { engine, context } = await createMissed();
  const runLatest = async () => (await makeUp(context, 1, 1)).times.map(Date.parse);
  expect([await runLatest(), await runLatest()]).toEqual([[at('10:00')], [at('09:00')]]);
  engine.cancel(1);
  expect([await runLatest(), await runLatest(), await runLatest()]).toEqual([
    [at('10:00')],
    [at('08:00')],
    [],
  ]);
});

test('a range is made up only by runs that succeed, and those that fail or are cancelled can be run again', async () => {
  const { engine, context, range, status } = await createMissed();
  let failing = at('09:00');
  engine.handle(note, ({ scheduledFor }) =>
    scheduledFor === failing ? { type: 'abandon', reason: 'No' } : undefined,
  );
  await makeUp(context, 1);
  expect(status()).toEqual(['making-up', 0, 0]);

  engine.cancel(1);
  await engine.drain();
  expect(status()).toEqual(['open', 2, 2]);
  expect(range()).toMatchObject({ count: 3, madeUp: 1, makeUps: { unfinished: 0, failed: 1, cancelled: 1 } });

  failing = 0;
  engine.retry(1);
  expect(await makeUp(context, 1)).toMatchObject({ added: 1, again: 1, skipped: 2 });
  await engine.drain();
  expect(status()).toEqual(['made-up', 0, 0]);
});

test('a make-up that fails opens an acknowledged range again, and one that is cancelled does not', async () => {
  const { engine, context, status } = await createMissed();
  engine.handle(note, () => ({ type: 'abandon', reason: 'No' }));
  acknowledge(context, { ids: [1] });
  await makeUp(context, 1, 1);
  engine.cancel(1);
  expect(status()).toEqual(['acknowledged', 3, 0]);
  await makeUp(context, 1, 1);
  await engine.drain();
  expect(status()).toEqual(['open', 3, 3]);
});

test('after the clock is set back, a withdrawn miss takes its cancelled make-up with it', async () => {
  const { engine, context, jumpTo, range } = await createMissed();
  await makeUp(context, 1, 1);
  engine.cancel(1);
  jumpTo('09:30');
  await engine.schedules.tick();
  expect(range()).toMatchObject({ count: 2, madeUp: 0, makeUps: { cancelled: 0 } });
});

test('a backfill after a change of time warns of the days that have had a run, in a dry run too', async () => {
  const { add, engine, runtime } = await createScheduled();
  const context = scheduleContext(runtime);
  add('0 0 * * *', { tz: 'Asia/Tokyo' });
  await engine.schedules.backfill('s', LAST_WEEK);
  engine.cancel(7);
  editSchedule(context, 's', { expression: '30 0 * * *', settings: {} });
  const warnings = [
    '6 days have already had a run at another time of day (between 2027-02-23 and 2027-02-28). This adds to those runs.',
  ];
  expect(await backfill(context, 's', { ...LAST_WEEK, dryRun: true })).toMatchObject({ added: 7, warnings });
  expect(await backfill(context, 's', LAST_WEEK)).toMatchObject({ added: 7, warnings });
});

test('a second time of day that was added to the timing is backfilled with no warning', async () => {
  const { add, engine, runtime } = await createScheduled();
  add('0 9 * * *');
  await engine.schedules.backfill('s', LAST_WEEK);
  editSchedule(scheduleContext(runtime), 's', { expression: '0 9,21 * * *', settings: {} });
  expect(await engine.schedules.backfill('s', LAST_WEEK)).toMatchObject({
    added: 7,
    skipped: 7,
    warnings: [],
  });
});
