import { expect, test } from 'vitest';
import { createWorld, note } from '../../../test/world.ts';
import { DAY } from '../../contract/index.ts';
import { clampLease } from '../handlers.ts';
import { settle, settleBareSuccesses } from '../run/settle.ts';
import { EARLIEST } from '../store/backlog.ts';
import { NEXT_IN_LINE } from '../store/lane-heads.ts';
import { SAME_KEY } from '../store/merge.ts';
import { READY } from './choose-jobs.ts';
import { renew, saveCarry } from './claims.ts';

async function servedOrder(priorities: 'weighted' | 'strict', each: Record<string, number>): Promise<string> {
  const { engine } = createWorld(priorities);
  let order = '';
  engine.handle(note, (run) => void (order += run.payload));
  for (const priority of ['low', 'normal', 'high'] as const) {
    engine.enqueueMany(note, Array<string>(each[priority] ?? 0).fill(priority.charAt(0)), { priority });
  }
  await engine.drain({ maxJobs: 32 });
  return order;
}

test('under load priorities are served 12:3:1, high first', async () => {
  expect(await servedOrder('weighted', { high: 50, normal: 50, low: 50 })).toBe('hhhhhhhhhhhhnnnl'.repeat(2));
});

test('the turn of a priority with no work goes to the highest one that has work', async () => {
  expect(await servedOrder('weighted', { high: 1, normal: 2, low: 2 })).toBe('hnnll');
});

test('with strict priorities, a lower one is served only when no higher one is ready', async () => {
  expect(await servedOrder('strict', { high: 20, normal: 10, low: 50 })).toBe(
    `${'h'.repeat(20)}${'n'.repeat(10)}ll`,
  );
});

test('within a priority the oldest ready job goes first, whatever its kind', async () => {
  const { engine, clock } = createWorld();
  const other = { ...note, kind: 'other' };
  const order: string[] = [];
  for (const task of [note, other]) engine.handle(task, (run) => void order.push(run.payload));
  engine.enqueue(note, 'ready last', { delayMs: 10 });
  engine.enqueue(other, 'first');
  engine.enqueue(note, 'second');
  await clock.advance(10);
  await engine.drain();
  expect(order).toEqual(['first', 'second', 'ready last']);
});

test('a lease is clamped between 1 s and 365 d', () => {
  expect([0, 1000, 5000, 365 * DAY, 366 * DAY].map(clampLease)).toEqual([
    1000,
    1000,
    5000,
    365 * DAY,
    365 * DAY,
  ]);
});

test('a lease is renewed while its handler runs', async () => {
  const { engine, clock, join: open, setLiveness } = createWorld();
  const gate = Promise.withResolvers<void>();
  engine.handle({ ...note, leaseMs: 3000 }, () => gate.promise);
  engine.enqueue(note, 'slow');
  const drained = engine.drain();
  await clock.advance(60_000);
  setLiveness('unknown');
  expect(await open().engine.recover()).toMatchObject({ reclaimed: 0 });
  gate.resolve();
  expect(await drained).toMatchObject({ completed: 1 });
});

test('a stale run id changes nothing', async () => {
  const { engine, runtime, clock, claim } = createWorld();
  engine.enqueue(note, 'a');
  const old = claim(1000);
  await clock.advance(1000);
  await engine.recover();
  claim();

  const before = engine.job(1);
  expect(settle(runtime.context, old.runId, { type: 'done' })).toBeNull();
  expect(saveCarry(runtime.context, old, '1')).toBe(false);
  expect(renew(runtime.context, old.runId, clock.now() + 1, null)).toBe('lost');
  expect(engine.job(1)).toEqual(before);
});

test.each([
  [READY, ['q', 'k', '', 1, 0, 4], 'jobs_ready (queue=? AND kind=? AND gate=? AND priority=? AND run_at<?)'],
  [EARLIEST, ['q', 'k', '', 1, 0], 'jobs_ready (queue=? AND kind=? AND gate=? AND priority=? AND run_at>?)'],
  [NEXT_IN_LINE, ['q', 1, 0, 0, 0], 'lane_heads_in_line (queue=? AND priority=? AND (run_at,job_id)>(?,?)'],
  [SAME_KEY, ['k', 'key', 0], 'jobs_by_key (kind=? AND dedup_key=? AND rowid>?)'],
])('query %# is an index seek, with no scan and no sort', (query, parameters, seek) => {
  const { db } = createWorld().runtime.catalog;
  const plan = JSON.stringify(db.prepare(`EXPLAIN QUERY PLAN ${query}`).all(...parameters));
  expect(plan).toContain(seek);
  expect(plan).not.toMatch(/SCAN|TEMP B-TREE/);
});

test('among successes that share a commit, the one with a stale run id changes nothing', async () => {
  const { engine, runtime, clock, claim } = createWorld();
  engine.enqueueMany(note, ['a', 'b']);
  const [old, live] = [claim(1000), claim(DAY)];
  await clock.advance(1000);
  await engine.recover();
  claim();

  const before = engine.job(1);
  expect(settleBareSuccesses(runtime.context, [old, live])).toEqual([old.runId]);
  expect(engine.job(1)).toEqual(before);
  expect(engine.job(2)).toMatchObject({ state: 'succeeded', runs: [{ outcome: 'succeeded' }] });
});

test('jobs of two kinds claimed in one commit each get the id of their own run', async () => {
  const { engine } = createWorld();
  const other = { ...note, kind: 'other' };
  const runIds = new Map<number, number>();
  engine.setQueue('default', { concurrency: 6 });
  for (const task of [note, other]) engine.handle(task, ({ jobId, runId }) => void runIds.set(jobId, runId));
  for (const priority of ['low', 'normal', 'high'] as const)
    for (const task of [other, note]) engine.enqueue(task, 'a', { priority });
  await engine.drain();
  expect(runIds).toEqual(new Map([1, 2, 3, 4, 5, 6].map((id) => [id, engine.job(id).runs[0]?.id])));
});
