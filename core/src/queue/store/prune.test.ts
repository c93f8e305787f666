import { expect, test } from 'vitest';
import { createWorld, note } from '../../../test/world.ts';
import { EVER } from '../../catalog/migrations/format-1/queue-tables.ts';
import { changeSettings } from '../../catalog/settings.ts';
import { DAY } from '../../contract/index.ts';
import { startPruning } from '../../features/upkeep/pruning.ts';
import { countFinishedSince, countJobs } from './backlog.ts';
import { PRUNE_BATCH, pruneBatch } from './prune.ts';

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

  expect(pruneBatch(runtime.context, { maxAgeMs: DAY, maxJobs: 10 })).toBe(PRUNE_BATCH);
  expect(await engine.prune({ maxJobs: 10 })).toBe(1190 - PRUNE_BATCH);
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
