import { expect, test } from 'vitest';
import { createRecorded, OFFICE, type Routine } from '../../../test/machine-week.ts';
import { note, type World } from '../../../test/world.ts';
import {
  describeRehearsal,
  describeRehearsalLimits,
  describeSuggestion,
  HOUR,
  methods,
  MINUTE,
  totalOf,
  type Input,
} from '../../contract/index.ts';
import { scheduleContext } from '../schedules/context.ts';
import { addSchedule } from '../schedules/editing.ts';
import { rehearse } from './rehearse.ts';

function run({ runtime }: World, given: Input<'rehearsal.get'>) {
  const result = methods['rehearsal.get'].output.parse(rehearse(runtime, given).result);
  const words = [describeRehearsal(result), describeSuggestion(result)].filter(Boolean).join(' ');
  return { ...result, words, limits: describeRehearsalLimits(result) };
}

/** It is off for two whole days. Otherwise it is up from 12:00 to 13:30, and on nine days also through the night. */
const LAPTOP: Routine = ({ day, hour }) => {
  if (day === 5 || day === 15) return 'off';
  return (hour >= 12 && hour < 13.5) || (day >= 20 && day <= 28 && hour < 3) ? 'in-use' : 'asleep';
};

test('a daily timing is counted in days, and a clearly better time is suggested', () => {
  const world = createRecorded(LAPTOP);
  const result = run(world, { cron: '0 2 * * *' });
  expect(result.words).toBe(
    'On time 9 of 28 days, late on 17, missed on 2. At 12:30 it would have been on time on 26.',
  );
  expect(result).toMatchObject({ limits: '', suggestion: { cron: '30 12 * * *', index: 0 } });
  expect([result.days[0], result.days.at(-5)]).toEqual([
    { date: '2027-02-02', onTime: 1, late: 0, missed: 0 },
    { date: '2027-02-25', onTime: 0, late: 0, missed: 1 },
  ]);
  expect(run(world, { cron: '30 12 * * *' })).toMatchObject({ onTime: 26, suggestion: null });
});

test('a suggestion keeps the days and the zone, and is made only for one time of day that loses much', () => {
  const world = createRecorded(OFFICE);
  expect(run(world, { cron: '@on wake', or: ['0 7 * * mon-fri'], tz: 'Asia/Tokyo' })).toMatchObject({
    daily: false,
    suggestion: { cron: '0 23 * * mon-fri', index: 1, time: '23:00' },
  });
  expect(run(world, { cron: '@daily' }).suggestion?.cron).toBe('0 17 * * *');
  for (const cron of ['0 2,4 * * *', '@every 24h', '0 * * * *', '0 3 1 * *'])
    expect(run(world, { cron }).suggestion).toBeNull();

  const lateOn = (days: number) =>
    createRecorded(({ day, hour }) => (day <= days && hour < 6 ? 'off' : 'idle'));
  expect(run(lateOn(5), { cron: '0 2 * * *' }).suggestion).toBeNull();
  expect(run(lateOn(6), { cron: '0 2 * * *' }).suggestion).toMatchObject({ onTime: 28 });
});

test.each<[Input<'rehearsal.get'>, string]>([
  [{}, 'On time 160 of 672 runs, late on 20, missed on 492.'],
  [{ cron: '30 * * * *' }, 'On time 180 of 672 runs, late on 20, missed on 472.'],
  [{ cron: '30 * * * *', catchUp: 'skip' }, 'On time 180 of 672 runs, missed on 492.'],
  [
    { cron: '30 * * * *', catchUp: 'all', catchUpMax: 3 },
    'On time 180 of 672 runs, late on 60, missed on 432.',
  ],
  [
    { cron: '30 * * * *', catchUp: 'all', windowMs: 2 * HOUR },
    'On time 180 of 672 runs, late on 40, missed on 452.',
  ],
  [
    { cron: '30 * * * *', catchUp: 'all', overlap: 'skip' },
    'On time 180 of 672 runs, late on 20, missed on 472.',
  ],
])('catch-up follows the policy: %j', (given, words) => {
  expect(run(createRecorded(OFFICE), { cron: '0 * * * *', ...given }).words).toBe(words);
});

test("a queue's hours and its wait for a lull make runs late, and those due meanwhile follow overlap", () => {
  const world = createRecorded(OFFICE);
  const weekdays = '* * mon-fri';
  world.engine.setQueue('evening', { hours: ['17:00-23:00'] });
  expect(run(world, { cron: `0 10 ${weekdays}`, queue: 'evening' })).toMatchObject({
    words: 'On time 0 of 20 runs, late on 20. At 17:00 it would have been on time on 20.',
    limits: "Counts the wait for the queue's hours. Leaves out: runs that last until the next is due.",
  });
  expect(run(world, { cron: `0 10 ${weekdays}`, queue: 'idle' }).suggestion?.time).toBe('12:00');
  const mornings = { cron: `15 9-12 ${weekdays}`, queue: 'idle' };
  expect(run(world, mornings)).toMatchObject({ onTime: 20, late: 20, missed: 40, waitsFor: ['lull'] });
  expect(run(world, { ...mornings, overlap: 'replace' })).toMatchObject({ onTime: 20, late: 20, missed: 40 });
  expect(run(world, { ...mornings, overlap: 'queue' })).toMatchObject({ onTime: 20, late: 60, missed: 0 });
  world.engine.setQueue('idle', { idleAfterMs: 30 * MINUTE });
  expect(run(world, mornings)).toMatchObject({ onTime: 0, late: 20, missed: 60 });
});

test('it says what it leaves out', () => {
  const world = createRecorded(() => 'running');
  world.engine.setQueue('idle', { maxWaitMs: HOUR, onAc: true, rate: '1/1h' });
  world.engine.setQueue('later', { when: 'manual' });
  const leftOut = (given: Input<'rehearsal.get'>) => run(world, { cron: '@daily', ...given }).leftOut;
  expect(leftOut({})).toEqual([]);
  expect(leftOut({ or: ['@on wake', '@every 6h since success'], overlap: 'allow' })).toEqual([
    'since',
    'events',
  ]);
  expect(leftOut({ hasNeedOrLock: true })).toEqual(['needs', 'overlap']);
  expect(leftOut({ minGapMs: HOUR, jitterMs: MINUTE })).toEqual(['overlap', 'min-gap', 'jitter']);
  expect(leftOut({ queue: 'later' })).toEqual(['overlap', 'manual']);
  expect(leftOut({ queue: 'idle' })).toEqual(['overlap', 'idleness', 'max-wait', 'power', 'rate']);
  expect(run(world, { cron: '@reboot' })).toMatchObject({ status: 'no-calendar', leftOut: ['events'] });
});

test('a stored schedule is rehearsed with its own settings, needs and grid, unless others are given', () => {
  const world = createRecorded(OFFICE);
  addSchedule(scheduleContext(world.runtime), {
    name: 'backup',
    expression: '@every 24h',
    settings: { catchUp: 'skip' },
    job: { task: note, payload: '', options: { lock: ['disk'] } },
  });
  world.clock.jump(8 * HOUR);
  expect(run(world, { name: 'backup' })).toMatchObject({
    onTime: 20,
    missed: 8,
    leftOut: ['needs', 'overlap'],
  });
  expect(run(world, { name: 'backup', catchUp: null })).toMatchObject({ onTime: 20, late: 4, missed: 4 });
  expect(run(world, { name: 'new', cron: '@every 24h' })).toMatchObject({ onTime: 0 });
  expect(() => run(world, { name: 'bakup' })).toThrow('no schedule');
  expect(() => run(world, {})).toThrow('nothing to rehearse');
  expect(() => run(world, { cron: '@daily', queue: 'idel' })).toThrow('no queue');
  expect(() => run(world, { cron: '61 * * * *' })).toThrow('not a usable cron expression');
});

test('only recorded time is counted, and too little of it is said', () => {
  expect(run(createRecorded(OFFICE, 2), { cron: '@daily' }).words).toBe(
    'There is too little history to rehearse this. Lull has recorded 2 days so far, and needs 7 days.',
  );
  expect(
    run(
      createRecorded(() => 'idle', 10),
      { cron: '@daily' },
    ).words,
  ).toBe('On time 9 of 9 days.');
  const withHole = createRecorded(({ day }) => (day >= 10 && day < 20 ? null : 'idle'));
  expect(run(withHole, { cron: '@daily' }).words).toBe('On time 18 of 18 days.');
  expect(run(withHole, { cron: '@yearly' }).words).toBe('It would not have been due in the last 28 days.');
});

test('a day on which the clocks change has one run, and is one day', () => {
  for (const now of ['2027-04-02T12:00:00Z', '2027-11-05T12:00:00Z']) {
    const result = run(
      createRecorded(() => 'idle', 30, now),
      { cron: '30 2 * * *', tz: 'Europe/Berlin' },
    );
    expect(result.words).toBe('On time 28 of 28 days.');
    expect(new Set(result.days.map(({ date }) => date)).size).toBe(28);
  }
});

test('a timing of every second is counted in full, and on fewer days if each wake would catch up on many', () => {
  const world = createRecorded(OFFICE);
  const everySecond = run(world, { cron: '* * * * * *' });
  expect([totalOf(everySecond), everySecond.onTime]).toEqual([28 * 86_400, 20 * (9 * 3600 - 300)]);
  const caughtUp = run(world, { cron: '* * * * * *', catchUp: 'all', catchUpMax: 1000 });
  expect(caughtUp.limits).toMatch(/^It is due so often that only the last \d days could be rehearsed\./);
  expect(totalOf(caughtUp)).toBe(caughtUp.days.length * 86_400);
});
