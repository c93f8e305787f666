import { expect, test } from 'vitest';
import { at, createScheduled } from '../../../test/scheduled.ts';
import { note } from '../../../test/world.ts';
import { HOUR, type ScheduleSettings } from '../../contract/index.ts';
import { scheduleContext } from './context.ts';
import { addSchedule } from './editing.ts';

test.each<[ScheduleSettings, string, string[], string[]]>([
  [{}, '12:00:30', ['12:00'], ['4 superseded asleep 08:00 11:00']],
  [{ catchUp: 'all' }, '12:00:30', ['08:00', '09:00', '10:00', '11:00', '12:00'], []],
  [{ catchUp: 'all', catchUpMax: 2 }, '12:00:30', ['11:00', '12:00'], ['3 catch-up-max asleep 08:00 10:00']],
  [
    { catchUp: 'all', windowMs: 2 * HOUR },
    '12:00:30',
    ['11:00', '12:00'],
    ['3 outside-window asleep 08:00 10:00'],
  ],
  [{ catchUp: 'skip' }, '12:00:30', ['12:00'], ['4 catch-up-skip asleep 08:00 11:00']],
  [{ catchUp: 'skip' }, '12:30', [], ['5 catch-up-skip asleep 08:00 12:00']],
  [{ catchUp: 'skip' }, '08:01:00', ['08:00'], []],
  [{ catchUp: 'skip' }, '08:01:00.001', [], ['1 catch-up-skip asleep 08:00 08:00']],
  [{ catchUp: 'all', overlap: 'skip' }, '12:00:30', ['12:00'], ['4 overlap asleep 08:00 11:00']],
  [{ windowMs: 1 }, '08:01:00', ['08:00'], []],
  [{ windowMs: HOUR / 4 }, '09:30', [], ['2 outside-window asleep 08:00 09:00']],
])('hourly from 08:00 with %j, woken at %s', async (settings, woken, runs, misses) => {
  const { add, jumpTo, engine, fired, ledger, schedule } = await createScheduled();
  add('@hourly', settings);
  jumpTo(woken);
  await engine.schedules.tick();
  await engine.schedules.tick();
  expect([fired(), ledger()]).toEqual([runs, misses]);
  expect(schedule()?.lastFiredAt !== null).toBe(runs.length > 0);
});

test('asleep through twelve six-hourly slots: twelve accounted for, one catch-up run, one notice', async () => {
  const { add, jumpTo, engine, schedule, notices } = await createScheduled();
  add('0 */6 * * *');
  jumpTo('2027-03-05T07:00');
  expect(await engine.schedules.tick()).toEqual({
    fired: 1,
    missed: 11,
    errors: [],
    nextAt: at('2027-03-05T12:00'),
  });
  expect(schedule()).toMatchObject({ fired: 1, missed: 11 });
  expect(notices).toMatchObject([{ schedule: 's', count: 11, cause: 'asleep' }]);
});

test('switched off or crashed over a midnight job: the same policy, with a different cause for each gap', async () => {
  const { add, jumpTo, engine, join, clock } = await createScheduled();
  add('@daily', { catchUp: 'skip' });
  jumpTo('2027-03-03T08:00');
  await engine.close();
  jumpTo('2027-03-04T08:00');
  const second = join();
  await second.engine.schedules.tick();
  second.setLiveness('rebooted');
  clock.jump(48 * HOUR);
  const third = join().engine.schedules;
  await third.tick();
  expect(third.missed().map(({ count, reason, cause }) => [count, reason, cause])).toEqual([
    [2, 'catch-up-skip', 'crashed'],
    [1, 'catch-up-skip', 'stopped'],
    [1, 'catch-up-skip', 'asleep'],
  ]);
});

test('three days missed with policy all: each run gets its own date, one at a time, whatever key its task has', async () => {
  const { jumpTo, engine, runtime, clock } = await createScheduled();
  engine.setQueue('default', { concurrency: 4 });
  const task = { ...note, key: () => 'same' };
  addSchedule(scheduleContext(runtime), {
    name: 's',
    expression: '@daily',
    settings: { catchUp: 'all' },
    job: { task, payload: 'in', options: { priority: 'high' } },
  });
  const seen: unknown[] = [];
  const gate = Promise.withResolvers<void>();
  engine.handle(
    task,
    ({ schedule, scheduledFor, payload }) => (seen.push([schedule, scheduledFor, payload]), gate.promise),
  );
  jumpTo('2027-03-05T07:00');
  await engine.schedules.tick();

  const drained = engine.drain();
  await clock.advance(0);
  expect(seen).toHaveLength(1);
  expect(engine.job(2)).toMatchObject({ priority: 'high', waitingFor: 'its turn after job 1' });
  gate.resolve();
  await drained;
  expect(seen).toEqual([3, 4, 5].map((day) => ['s', at(`2027-03-0${day}T00:00`), 'in']));
});

test('overlap skip records one range while a job is unfinished, even if only queued, and allow starts another', async () => {
  const { add, tickUntil, engine, ledger, schedule } = await createScheduled();
  add('*/10 * * * *', { overlap: 'skip' });
  add('*/10 * * * *', {}, 'allowed');
  await tickUntil('08:15');
  engine.cancel(1);
  await tickUntil('08:25');
  expect(ledger()).toEqual(['3 overlap null 07:50 08:10']);
  expect([schedule(), schedule('allowed')]).toMatchObject([{ fired: 2 }, { fired: 5, overlap: 'allow' }]);
});

test('the default overlap is queue with catch-up all, else skip on a manual queue', async () => {
  const { add, engine } = await createScheduled();
  engine.setQueue('default', { when: 'manual' });
  add('@daily', { catchUp: 'all' }, 'all');
  add('@daily');
  expect(engine.schedules.list().map(({ overlap }) => overlap)).toEqual(['queue', 'skip']);
});

test('a firing that fails writes nothing, stays due, counts the error, and does not block other schedules', async () => {
  const { add, jumpTo, engine, runtime, fired, ledger, schedule, notices } = await createScheduled();
  add('@hourly');
  add('@hourly', { catchUp: 'all' }, 'other');
  runtime.catalog.db.exec(
    `CREATE TEMP TRIGGER fault BEFORE INSERT ON firings WHEN new.schedule_id = 1 BEGIN SELECT RAISE(ABORT, 'bad sector'); END`,
  );
  jumpTo('09:00');
  expect(await engine.schedules.tick()).toMatchObject({
    fired: 2,
    errors: [{ schedule: 's', message: 'bad sector' }],
    nextAt: at('10:00'),
  });
  expect(schedule()).toMatchObject({
    errorCount: 1,
    lastError: 'bad sector',
    nextAt: '2027-03-02T08:00:00.000Z',
    lastFiredAt: null,
  });
  expect([fired().length, ledger(), notices]).toEqual([2, [], []]);

  runtime.catalog.db.exec('DROP TRIGGER fault');
  await engine.schedules.tick();
  expect(schedule()).toMatchObject({ fired: 1, missed: 1, lastError: null, errorCount: 1 });
});

test("a year's gap on an every-minute schedule is counted exactly, and one beyond ten years as at least", async () => {
  const { add, jumpTo, engine, machine, schedule } = await createScheduled('2029-01-01T00:00');
  machine.zone = 'Europe/Berlin';
  add('* * * * *');
  jumpTo('2030-01-01T00:00');
  expect(await engine.schedules.tick()).toMatchObject({ fired: 1, missed: 525_599 });
  expect(schedule()).toMatchObject({ fired: 1, missed: 525_599 });
  jumpTo('2060-01-01T00:00');
  await engine.schedules.tick();
  expect(engine.schedules.missed().map(({ atLeast }) => atLeast)).toEqual([false, true, false, false]);
});

test('1,000 overdue schedules catch up with a turn of the event loop between each two', async () => {
  const { add, jumpTo, engine, runtime } = await createScheduled();
  runtime.catalog.transact(() =>
    Array.from({ length: 1000 }, (_, index) => add(`${index % 60} * * * *`, {}, `s${index}`)),
  );
  jumpTo('2027-03-09T07:30');
  let turns = 0;
  const count = (): void => {
    turns += 1;
    waiting = setImmediate(count);
  };
  let waiting = setImmediate(count);
  expect(await engine.schedules.tick()).toMatchObject({ fired: 1000, missed: 167_000 });
  clearImmediate(waiting);
  expect(turns).toBeGreaterThanOrEqual(999);
});

test.each([`cron = 'nonsense'`, `zone = 'Gone/Zone', settings = '{"tz":"Gone/Zone"}'`])(
  'a stored schedule with %s runs its due occurrence, then becomes broken',
  async (damage) => {
    const { add, jumpTo, engine, runtime, fired, schedule } = await createScheduled();
    add('@hourly', { catchUp: 'skip' });
    runtime.catalog.db.exec(`UPDATE schedules SET ${damage}`);
    jumpTo('12:30');
    await engine.schedules.tick();
    expect(fired()).toEqual(['08:00']);
    expect(schedule()).toMatchObject({
      state: 'broken',
      nextAt: null,
      lastError: expect.stringMatching(/nonsense|Gone\/Zone/),
    });
  },
);

test('after the clock is set back nothing runs again, future misses are removed, and the schedule keeps firing', async () => {
  const { add, jumpTo, tickUntil, engine, fired, ledger, schedule } = await createScheduled();
  add('@hourly');
  jumpTo('12:00');
  await engine.schedules.tick();
  jumpTo('09:30');
  await engine.schedules.tick();
  expect(ledger()).toEqual(['2 superseded asleep 08:00 09:00']);
  await tickUntil('13:00');
  expect(fired()).toEqual(['12:00', '10:00', '11:00', '13:00']);
  expect(schedule()).toMatchObject({ fired: 4, missed: 2 });
});

test('a job added while the clock was ten years ahead is ready once the clock is corrected, and blocks no later run', async () => {
  const { add, jumpTo, engine } = await createScheduled();
  engine.handle(note, () => {});
  add('@daily', { overlap: 'skip', jitterMs: HOUR });
  jumpTo('2037-03-01T00:00:01');
  await engine.schedules.tick();
  engine.enqueue(note, 'plain');
  engine.enqueue(note, 'delayed', { delayMs: HOUR });
  jumpTo('08:00');
  await engine.schedules.tick();
  expect(await engine.drain()).toMatchObject({ completed: 2 });
});

test('a clock that starts in 2000 and is then corrected records no misses', async () => {
  const { add, jumpTo, engine, schedule } = await createScheduled();
  add('@hourly');
  for (const time of ['2000-01-01T00:00:10', '08:00']) {
    jumpTo(time);
    await engine.schedules.tick();
  }
  expect(schedule()).toMatchObject({ fired: 1, missed: 0 });
});

test('flying from Paris to London: local schedules move, pinned ones stay, and none runs twice', async () => {
  const { add, tickUntil, machine, engine } = await createScheduled();
  machine.zone = 'Europe/Paris';
  add('0 9 * * *', {}, 'ran at nine');
  add('0 11 * * *', {}, 'local');
  add('0 11 * * *', { tz: 'Europe/Paris' }, 'pinned');
  await tickUntil('08:30');
  machine.zone = 'Europe/London';
  await tickUntil('12:00');
  expect(
    engine.schedules
      .list()
      .map(({ recent, missed }) => [missed, ...recent.map((job) => job.scheduledFor?.slice(11, 16))]),
  ).toEqual([
    [0, '08:00'],
    [0, '11:00'],
    [0, '10:00'],
  ]);
});

test('a fixed time runs once on a day with two flights west, also after a pause', async () => {
  const { add, tickUntil, machine, fired, engine } = await createScheduled();
  machine.zone = 'Europe/Paris';
  add('0 9 * * *');
  for (const [zone, until] of [
    ['Europe/Paris', '08:10'],
    ['UTC', '08:20'],
    ['Atlantic/Azores', '08:30'],
  ] as const) {
    machine.zone = zone;
    await tickUntil(until);
  }
  expect(engine.schedules.list()[0]?.nextAt).toBe('2027-03-03T10:00:00.000Z');
  engine.schedules.pause('s');
  engine.schedules.resume('s');
  await tickUntil('10:10');
  expect(fired()).toEqual(['08:00']);
});

test('a time that ran on landing in the east does not run again after two flights west', async () => {
  const { add, tickUntil, machine, fired } = await createScheduled('08:20');
  add('0 9 * * *');
  for (const [zone, until] of [
    ['Europe/Paris', '08:30'],
    ['UTC', '08:40'],
    ['Atlantic/Azores', '10:10'],
  ] as const) {
    machine.zone = zone;
    await tickUntil(until);
  }
  expect(fired()).toHaveLength(1);
});

test('flying east over a job runs it once on landing, however often the zone flips', async () => {
  const { add, tickUntil, machine, fired } = await createScheduled('08:00');
  add('0 9 * * *');
  await tickUntil('08:30');
  for (const [zone, until] of [
    ['Europe/Paris', '08:35'],
    ['UTC', '08:40'],
    ['Europe/Paris', '08:45'],
    ['UTC', '10:00'],
  ] as const) {
    machine.zone = zone;
    await tickUntil(until);
  }
  expect(fired()).toEqual(['08:30:30']);
});

test('@reboot has no next time, and fires once for each later boot', async () => {
  const { add, tickUntil, machine, fired, schedule } = await createScheduled();
  add('@reboot');
  await tickUntil('07:40');
  machine.bootAt = at('07:39');
  await tickUntil('07:50');
  expect([fired(), schedule()?.nextAt]).toEqual([['07:39'], null]);
});

test('jitter delays each run by an amount that is stable per schedule and occurrence', async () => {
  async function delays(): Promise<number[]> {
    const { add, tickUntil, engine } = await createScheduled();
    add('*/10 * * * *', { jitterMs: 300_000 });
    await tickUntil('08:20');
    return [1, 2, 3, 4, 5].map(
      (id) => Date.parse(engine.job(id).runAt) - Date.parse(engine.job(id).scheduledFor ?? ''),
    );
  }
  const first = await delays();
  expect(await delays()).toEqual(first);
  expect(new Set(first.filter((ms) => ms >= 0 && ms < 300_000)).size).toBe(5);
});
