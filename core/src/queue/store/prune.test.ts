import { expect, test } from 'vitest';
import { createWorld, note } from '../../../test/world.ts';
import { EVER } from '../../catalog/migrations/format-1/queue-tables.ts';
import { changeSettings } from '../../catalog/settings.ts';
import { DAY, HOUR, MINUTE } from '../../contract/index.ts';
import { startPruning } from '../../features/upkeep/pruning.ts';
import { countFinishedSince, countJobs } from './backlog.ts';
import { PRUNE_BATCH } from './prune.ts';
import { listRecoveries, RECOVERIES_KEPT } from './recovery-log.ts';
import { readRecoveryTotals } from './recovery-totals.ts';

test('a finished job keeps its runs and journal for 30 days, and an unfinished one is never pruned', async () => {
  const { engine, runtime, clock } = createWorld();
  engine.handle(note, () => {});
  engine.enqueueMany(note, ['done', 'waits']);
  engine.cancel(1);
  engine.retry(1);
  await engine.runOne();
  clock.jump(30 * DAY);
  expect(await engine.prune()).toBe(0);
  expect(engine.job(1).journal.map(({ event }) => event)).toEqual([
    'added',
    'cancelled',
    'requeued',
    'started',
    'succeeded',
  ]);

  clock.jump(1);
  expect(await engine.prune()).toBe(1);
  expect(() => engine.job(1)).toThrow('has since been pruned');
  expect(
    runtime.catalog.number('SELECT (SELECT count(*) FROM runs) + (SELECT count(*) FROM journal) AS value'),
  ).toBe(0);
  expect(engine.job(2).state).toBe('pending');
});

test('the oldest jobs beyond maxJobs are pruned in small batches, and no id is reused', async () => {
  const { engine, runtime } = createWorld();
  engine.setQueue('default', { concurrency: 100 });
  engine.handle(note, () => {});
  engine.enqueueMany(note, Array<string>(1200).fill('a'));
  await engine.drain();

  const left: number[] = [];
  runtime.catalog.onChange((topic) => topic === 'jobs' && left.push(countJobs(runtime.context).succeeded));
  expect(await engine.prune({ maxJobs: 10 })).toBe(1190);
  expect(left).toEqual([1200 - PRUNE_BATCH, 1200 - 2 * PRUNE_BATCH, 10]);
  expect(countJobs(runtime.context)).toMatchObject({ succeeded: 10 });
  expect(engine.job(1191).state).toBe('succeeded');
  await engine.prune({ maxJobs: 0 });
  expect(engine.enqueue(note, 'next').id).toBe(1201);
});

test('the totals of recently finished jobs stay correct after retries and pruning', async () => {
  const { engine, runtime, clock } = createWorld();
  const since = (agoMs: number) => countFinishedSince(runtime.context, clock.now() - agoMs);
  engine.handle(note, ({ payload }) => (payload === 'bad' ? { type: 'abandon' } : undefined));
  engine.enqueueMany(note, ['good', 'bad']);
  await engine.drain();
  clock.jump(DAY);
  engine.retry(2);
  expect(since(DAY)).toMatchObject({ succeeded: 1, failed: 0 });
  await engine.drain();
  expect(since(DAY / 2)).toMatchObject({ succeeded: 0, failed: 1 });
  await engine.prune({ maxJobs: 1 });
  expect(since(DAY)).toMatchObject({ succeeded: 0, failed: 1 });
  expect(runtime.catalog.number('SELECT count(*) AS value FROM finished_totals WHERE minute < ?', EVER)).toBe(
    1,
  );
});

test('a busy host prunes without waiting for its next round', async () => {
  const { engine, runtime, clock } = createWorld();
  changeSettings(runtime.catalog, { keepJobs: 100 });
  startPruning(runtime);
  await clock.advance(1);
  engine.handle(note, () => {});
  engine.enqueueMany(note, Array<string>(1100).fill('a'));
  await engine.drain();
  await clock.advance(1);
  await expect.poll(() => countJobs(runtime.context).succeeded).toBe(100);
});

test('one noisy source gives up its own jobs, and leaves those of the others and its failures', async () => {
  const { engine, runtime } = createWorld();
  engine.setQueue('quiet', {});
  engine.handle(note, ({ payload }) => (payload === 'bad' ? { type: 'abandon' } : undefined));
  engine.enqueueMany(note, ['a', 'b', 'c'], { queue: 'quiet' });
  engine.enqueue(note, 'bad');
  await engine.drain();
  engine.enqueueMany(note, Array<string>(50).fill('noise'));
  await engine.drain();

  expect(await engine.prune({ maxJobs: 10 })).toBe(44);
  expect(countJobs(runtime.context, 'quiet').succeeded).toBe(3);
  expect(countJobs(runtime.context, 'default')).toMatchObject({ succeeded: 6, failed: 1 });
  expect(engine.job(49).state).toBe('succeeded');
  expect(() => engine.job(48)).toThrow('has since been pruned');
});

async function hostWithOneJob() {
  const world = createWorld();
  const { engine, runtime, clock } = world;
  engine.handle(note, () => {});
  engine.enqueue(note, 'precious');
  await engine.drain();
  const isKept = async (): Promise<boolean> => {
    await clock.advance(10 * MINUTE);
    await expect.poll(() => runtime.timers.list()[0]?.registration).not.toBe('running');
    return countJobs(runtime.context).succeeded === 1;
  };
  return { ...world, isKept };
}

test.each([
  ['at its start', true],
  ['while it runs', false],
])('a host prunes nothing by a clock that leaps 40 days ahead %s, and then goes back', async (_, atStart) => {
  const { runtime, clock, isKept } = await hostWithOneJob();
  if (atStart) clock.jump(40 * DAY);
  startPruning(runtime);
  expect(await isKept()).toBe(true);
  if (!atStart) clock.jump(40 * DAY);
  expect(await isKept()).toBe(true);
  clock.jump(6 * DAY);
  expect(await isKept()).toBe(true);
  clock.jump(-46 * DAY);
  expect(await isKept()).toBe(true);
});

test('a host believes a leap of the clock a week later, and ordinary steps at once', async () => {
  const [away, daily] = [await hostWithOneJob(), await hostWithOneJob()];
  away.clock.jump(40 * DAY);
  startPruning(away.runtime);
  await away.isKept();
  away.clock.jump(7 * DAY - HOUR);
  expect(await away.isKept()).toBe(true);
  away.clock.jump(HOUR);
  expect(await away.isKept()).toBe(false);

  startPruning(daily.runtime);
  const kept: boolean[] = [];
  for (let step = 0; step < 5; step++) {
    daily.clock.jump(6 * DAY);
    kept.push(await daily.isKept());
  }
  expect(kept).toEqual([true, true, true, true, false]);
});

test('a leap that was undone between two prunings is not believed after a second leap', async () => {
  const { clock, engine, runtime, isKept } = await hostWithOneJob();
  startPruning(runtime);
  await isKept();
  clock.jump(60 * DAY);
  expect(await isKept()).toBe(true);
  clock.jump(-60 * DAY);
  engine.enqueue(note, 'at the right time');
  await engine.runOne();
  clock.jump(200 * DAY);
  await isKept();
  expect(countJobs(runtime.context).succeeded).toBe(2);
});

test('recoveries are pruned by age and by count, and the newest few stay', async () => {
  const { engine, runtime, clock } = createWorld();
  const ids = () => listRecoveries(runtime.context, { limit: 2000 }).map(({ id }) => id);
  for (let count = 0; count < RECOVERIES_KEPT.atMost + 2; count++) await engine.recover();
  await engine.prune();
  expect([ids().length, ids().at(-1)]).toEqual([RECOVERIES_KEPT.atMost, 3]);

  clock.jump(31 * DAY);
  await engine.prune();
  expect([ids().length, ids()[0]]).toEqual([RECOVERIES_KEPT.always, RECOVERIES_KEPT.atMost + 2]);
  expect(readRecoveryTotals(runtime.catalog)).toMatchObject({
    request: RECOVERIES_KEPT.atMost + 2,
    start: 0,
  });
});
