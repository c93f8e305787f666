import { expect, test } from 'vitest';
import { createMeasuring } from '../../../test/measured.ts';
import { fillDisk } from '../../../test/world.ts';
import { describeBulk, HOUR, type ScheduleAction, type ScheduleSort } from '../../contract/index.ts';
import { actOnSchedules } from './bulk.ts';
import { scheduleContext } from './context.ts';
import { listSchedules, matchSchedules } from './listing.ts';

async function createMixed() {
  const world = await createMeasuring();
  const { add, nights, runNow, end, engine } = world;
  add('@yearly', {}, 'steady 10');
  add('0 0 1 12 *', {}, 'Steady 9');
  add('0 0 1 11 *', {}, 'slowed');
  add('@yearly', {}, 'paused');
  add('@yearly', {}, 'warned');
  add('@yearly', { alertAfterMs: HOUR }, 'overdue');
  add('@yearly', {}, 'failed');
  nights([600, 600, 600], 'steady 10');
  nights([10, 10, 10, 10, 10, 30, 30, 30], 'slowed');
  nights([20, 20, 20, 20, 20, 40, 40, 40], 'failed');
  runNow('failed');
  end({ type: 'abandon' });
  runNow('warned');
  await world.work('warning');
  engine.schedules.pause('paused');
  return { ...world, context: world.runtime.context };
}

test.each<[ScheduleSort | undefined, string]>([
  [undefined, 'steady 10, Steady 9, slowed, paused, warned, overdue, failed'],
  ['health', 'failed, overdue, warned, slowed, Steady 9, steady 10, paused'],
  ['name', 'failed, overdue, paused, slowed, Steady 9, steady 10, warned'],
  ['next', 'slowed, Steady 9, failed, overdue, steady 10, warned, paused'],
  ['duration', 'steady 10, failed, slowed, overdue, paused, Steady 9, warned'],
  ['slowdown', 'slowed, failed, overdue, paused, Steady 9, steady 10, warned'],
])('the sort %s holds across pages', async (sort, expected) => {
  const { context } = await createMixed();
  const names: string[] = [];
  for (let cursor: number | null | undefined; cursor !== null;) {
    const { items, next } = listSchedules(context, { sort, cursor, limit: 3 });
    names.push(...items.map(({ name }) => name));
    cursor = next;
  }
  expect(names.join(', ')).toBe(expected);
});

test('the filter and its counts go by the health that each schedule shows', async () => {
  const { context, engine } = await createMixed();
  const shown = engine.schedules.list().map(({ id, name, health }) => ({ id, name, health }));
  expect(matchSchedules(context, {}).items).toEqual(shown);
  const { items, counts } = matchSchedules(context, { search: 'ED ', health: ['failed', 'paused'] });
  expect(items.map(({ name }) => name)).toEqual(['paused', 'failed']);
  expect(counts).toEqual({ broken: 0, failing: 0, failed: 1, overdue: 0, warning: 1, active: 1, paused: 1 });
});

async function createMany(count: number) {
  const world = await createMeasuring();
  const names = Array.from({ length: count }, (_, index) => `s${index}`);
  for (const name of names) world.add('@daily', {}, name);
  const act = (action: ScheduleAction, given = names) =>
    actOnSchedules(scheduleContext(world.runtime), action, given);
  return { ...world, names, act };
}

test('an action on many says what it did, what needed nothing and what failed', async () => {
  const { act, names, engine } = await createMany(120);
  engine.schedules.pause('s70');
  const paused = await act('pause', ['nope', ...names, 's1']);
  expect(describeBulk('pause', paused)).toBe(
    'Paused 119 schedules. 1 schedule was paused already. 1 schedule could not be paused.',
  );
  expect(paused.failed).toMatchObject([{ name: 'nope', message: 'There is no schedule named "nope".' }]);
  expect(engine.schedules.list().filter(({ state }) => state !== 'paused')).toEqual([]);
  expect((await act('run', ['s3', 's4', 's3'])).done).toEqual([
    { name: 's3', jobId: 1 },
    { name: 's4', jobId: 2 },
  ]);
  expect((await act('resume')).done).toHaveLength(120);
});

test('a chain of schedules is removed in any order, but not from under one that stays', async () => {
  const { act, add, engine } = await createMany(2);
  add('@on success:s0', {}, 'second');
  add('@on success:second', {}, 'third');
  add('@on success:s1', {}, 'stays');
  const { done, failed } = await act('remove', ['s0', 'second', 'third', 's1']);
  expect(done.map(({ name }) => name)).toEqual(['third', 'second', 's0']);
  expect(failed).toMatchObject([{ name: 's1', message: expect.stringContaining('"stays" runs after it') }]);
  expect(engine.schedules.list().map(({ name }) => name)).toEqual(['s1', 'stays']);
});

test('on a full disk nothing is reported as done', async () => {
  const { act, runtime } = await createMany(3);
  fillDisk(runtime);
  expect(await act('run')).toMatchObject({ done: [], failed: { length: 3 } });
  expect(runtime.catalog.number('SELECT count(*) AS value FROM jobs')).toBe(0);
});
