import { expect, test } from 'vitest';
import { at, createScheduled } from '../../../test/scheduled.ts';
import { note } from '../../../test/world.ts';
import { DAY } from '../../contract/index.ts';
import type { ScheduleDeclaration } from '../../engine/engine-schedules.ts';
import { makeUp } from './backfill.ts';
import { scheduleContext } from './context.ts';
import { editSchedule } from './editing.ts';
import { pruneLedger } from './prune.ts';

const declared = (name: string, cron: string, more = {}): ScheduleDeclaration => ({
  name,
  cron,
  task: note,
  payload: name,
  ...more,
});

test('declared schedules are added, updated and removed to match, and no others are touched', async () => {
  const { add, engine } = await createScheduled();
  const { schedules } = engine;
  add('@daily', {}, 'by hand');
  schedules.declare([declared('filed', '@daily')], 'a file');
  schedules.declare([
    declared('same', '@daily'),
    declared('changed', '@daily', { jitterMs: 5 }),
    declared('gone', '@daily'),
  ]);

  const next = [
    declared('same', '@daily'),
    declared('changed', '@daily'),
    declared('new', '@daily'),
    declared('by hand', '@hourly'),
  ];
  expect(schedules.declare(next)).toEqual({
    added: ['new'],
    updated: ['changed'],
    removed: ['gone'],
    conflicts: ['by hand'],
    source: 'code',
    warnings: [expect.stringContaining('"gone" was removed')],
  });
  expect(schedules.list().map(({ name, cron, jitterMs }) => [name, cron, jitterMs])).toEqual(
    ['by hand', 'filed', 'same', 'changed', 'new'].map((name) => [name, '@daily', null]),
  );
});

test('a declaration with one mistake changes nothing', async () => {
  const { schedules } = (await createScheduled()).engine;
  expect(() => schedules.declare([declared('good', '@daily'), declared('bad', '@never')])).toThrow(
    'nicknames',
  );
  expect(schedules.list()).toEqual([]);
});

test('only a new timing or zone moves the next time, so a restart with other inputs still catches up', async () => {
  const { jumpTo, engine, fired, schedule } = await createScheduled();
  engine.schedules.declare([declared('s', '0 9 * * *')]);
  jumpTo('10:00');
  engine.schedules.declare([declared('s', '0  9 * * *', { payload: 'other' })]);
  await engine.schedules.tick();
  expect([fired(), engine.job(1).payload]).toEqual([['09:00'], 'other']);
  engine.schedules.declare([declared('s', '0 9 * * *', { tz: 'America/New_York' })]);
  expect(schedule()?.nextAt).toBe('2027-03-02T14:00:00.000Z');
});

test('a corrected timing reactivates a broken schedule, but not a paused one', async () => {
  const { jumpTo, engine, runtime } = await createScheduled();
  const { schedules } = engine;
  schedules.declare([declared('broken', '@hourly'), declared('paused', '@hourly')]);
  schedules.pause('paused');
  runtime.catalog.db.exec(`UPDATE schedules SET cron = 'nonsense'`);
  jumpTo('08:00');
  await schedules.tick();
  expect(() => schedules.resume('broken')).toThrow('nonsense');
  schedules.declare([declared('broken', '@hourly'), declared('paused', '@hourly')]);
  expect(schedules.list()).toMatchObject([{ state: 'active', lastError: null }, { state: 'paused' }]);
});

test('editing or pausing records due occurrences as missed, and resuming neither fires nor misses any', async () => {
  const { add, jumpTo, engine, runtime, fired, ledger, schedule } = await createScheduled();
  add('@hourly');
  jumpTo('09:10');
  editSchedule(scheduleContext(runtime), 's', { expression: '30 * * * *', settings: {} });
  jumpTo('09:40');
  engine.schedules.pause('s');
  jumpTo('15:00');
  engine.schedules.resume('s');
  await engine.schedules.tick();
  expect(fired()).toEqual([]);
  expect(ledger()).toEqual([
    '1 superseded asleep 08:00 08:00',
    '1 edited asleep 09:00 09:00',
    '1 paused asleep 09:30 09:30',
  ]);
  expect(schedule()?.nextAt).toBe('2027-03-02T15:30:00.000Z');
});

test('a backfill includes both ends, gives each occurrence one run, and leaves a miss in the ledger as made up', async () => {
  const { add, jumpTo, engine, fired, schedule } = await createScheduled();
  add('@hourly');
  jumpTo('10:00');
  await engine.schedules.tick();
  expect(await engine.schedules.backfill('s', { from: at('06:00'), to: at('08:00') })).toMatchObject({
    added: 3,
    skipped: 0,
  });
  expect(await engine.schedules.backfill('s', { from: at('08:00'), to: at('23:00') })).toMatchObject({
    added: 1,
    skipped: 2,
  });
  expect(fired()).toEqual(['10:00', '06:00', '07:00', '08:00', '09:00']);
  expect(engine.schedules.missed()).toMatchObject([{ count: 2, madeUp: 2 }]);
  expect(schedule()).toMatchObject({ fired: 3, missed: 2 });
});

test('a due occurrence that a backfill ran is neither run again nor missed', async () => {
  const { add, jumpTo, engine, fired, ledger } = await createScheduled();
  add('@hourly');
  jumpTo('12:00');
  for (const time of ['09:00', '12:00'])
    await engine.schedules.backfill('s', { from: at(time), to: at(time) });
  await engine.schedules.tick();
  expect([fired(), ledger()]).toEqual([
    ['09:00', '12:00'],
    ['1 superseded asleep 08:00 08:00', '2 superseded asleep 10:00 11:00'],
  ]);
});

test('Run now of a missed range uses the timing of that time, and runs each occurrence once', async () => {
  const { add, jumpTo, engine, runtime, fired } = await createScheduled();
  add('@hourly', { catchUp: 'skip' });
  jumpTo('10:30');
  await engine.schedules.tick();
  editSchedule(scheduleContext(runtime), 's', { expression: '@daily', settings: {} });
  expect([
    await makeUp(scheduleContext(runtime), 1, 1),
    await makeUp(scheduleContext(runtime), 1),
  ]).toMatchObject([
    { added: 1, skipped: 0 },
    { added: 2, skipped: 1 },
  ]);
  expect(fired()).toEqual(['10:00', '08:00', '09:00']);
});

test('a backfill after a change of zone does not run the same day again', async () => {
  const { add, tickUntil, engine, machine } = await createScheduled('08:59');
  add('0 9 * * *');
  await tickUntil('09:01');
  machine.zone = 'Asia/Tokyo';
  expect(
    await engine.schedules.backfill('s', { from: at('2027-02-28T12:00'), to: at('09:01') }),
  ).toMatchObject({
    added: 1,
    skipped: 1,
  });
});

test('a backfill of more than 10,000 runs is refused and adds none', async () => {
  const { add, engine, fired } = await createScheduled();
  add('* * * * *');
  await expect(engine.schedules.backfill('s', { from: 0, to: at('07:00') })).rejects.toThrow(
    'more than 10,000 runs',
  );
  expect(fired()).toEqual([]);
});

test('pruning keeps the counts, and never lets an occurrence fire again', async () => {
  const { add, jumpTo, tickUntil, engine, runtime, fired, schedule, clock } = await createScheduled();
  engine.handle(note, () => {});
  add('*/10 * * * *');
  jumpTo('08:00');
  await tickUntil('08:30');
  await engine.drain();
  clock.jump(31 * DAY);
  expect(await engine.prune()).toBe(4);
  expect(await engine.schedules.backfill('s', { from: at('08:00'), to: at('08:30') })).toMatchObject({
    added: 0,
    skipped: 4,
  });

  expect(pruneLedger(runtime.context, 1, { firings: 1, misses: 1 })).toBe(4);
  await expect(engine.schedules.backfill('s', { from: at('08:00'), to: at('08:30') })).rejects.toThrow(
    'no longer knows',
  );
  jumpTo('07:55');
  await tickUntil('08:40');
  expect(fired()).toEqual(['08:40']);
  expect(schedule()).toMatchObject({ fired: 5, missed: 2 });
});

test('a paused schedule shows the zone that it is given', async () => {
  const { add, engine, runtime, schedule } = await createScheduled();
  add('@daily');
  engine.schedules.pause('s');
  editSchedule(scheduleContext(runtime), 's', { settings: { tz: 'Asia/Tokyo' } });
  expect(schedule()).toMatchObject({ state: 'paused', zone: 'Asia/Tokyo' });
});

test.each([
  ['its job', { settings: {}, job: { task: note, payload: 'new' } }],
  ['a policy', { settings: { jitterMs: 5 } }],
  ['the timing that it has', { settings: {}, expression: '0 9 * * *' }],
  ['the zone that it follows', { settings: { tz: 'UTC' } }],
])('an edit that gives %s keeps the run that is due', async (_what, changes) => {
  const { add, jumpTo, engine, runtime, fired, ledger } = await createScheduled();
  add('0 9 * * *');
  jumpTo('12:00');
  editSchedule(scheduleContext(runtime), 's', changes);
  await engine.schedules.tick();
  expect([fired(), ledger()]).toEqual([['09:00'], []]);
});

test('two programs keep their schedules if each gives a source, and are warned when they share the default', async () => {
  const { engine, join } = await createScheduled();
  const [first, second] = [engine.schedules, join().engine.schedules];
  first.declare([declared('a', '@daily')], 'first');
  expect(second.declare([declared('b', '@daily')], 'second')).toMatchObject({
    source: 'second',
    removed: [],
  });
  expect(second.declare([], 'second')).toMatchObject({ removed: ['b'], warnings: [] });

  first.declare([declared('c', '@daily')]);
  expect(second.declare([declared('d', '@daily')])).toMatchObject({
    source: 'code',
    removed: ['c'],
    warnings: [expect.stringContaining('give each its own source')],
  });
  expect(first.list().map(({ name }) => name)).toEqual(['a', 'd']);
});
