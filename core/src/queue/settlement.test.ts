import { expect, test } from 'vitest';
import { createWorld, note, START } from '../../test/world.ts';
import { backoffMs } from './backoff.ts';
import type { Outcome } from './outcome.ts';

test.each<[Outcome<number> | undefined, string, number, string]>([
  [undefined, 'succeeded', 1, 'succeeded'],
  [{ type: 'done' }, 'succeeded', 1, 'succeeded'],
  [{ type: 'retry' }, 'pending', 1, 'retried'],
  [{ type: 'abandon' }, 'failed', 1, 'abandoned'],
  [{ type: 'snooze', until: START + 5 }, 'pending', 0, 'snoozed'],
  [{ type: 'snooze', until: NaN }, 'failed', 1, 'abandoned'],
  [{ type: 'interrupted' }, 'pending', 0, 'interrupted'],
])('a run that ends %j leaves its job %s with %i attempts', async (ending, state, attempts, outcome) => {
  const { engine } = createWorld();
  engine.handle(note, () => ending);
  engine.enqueue(note, 'a');
  await engine.runOne();
  expect(engine.job(1)).toMatchObject({ state, attempts, runs: [{ outcome }] });
});

test('a snoozed job runs again at its time, with its carry, on the same attempt', async () => {
  const { engine, clock } = createWorld();
  const seen: unknown[] = [];
  engine.handle(
    note,
    ({ attempt, carry }) => (
      seen.push([attempt, carry]),
      { type: 'snooze', until: clock.now() + 500, carry: 7 }
    ),
  );
  engine.enqueue(note, 'a');
  for (const ms of [0, 499, 1]) {
    await clock.advance(ms);
    await engine.drain();
  }
  expect(seen).toEqual([
    [1, undefined],
    [1, 7],
  ]);
});

test.each([
  [undefined, 'pending'],
  ['fail', 'failed'],
] as const)(
  'with onThrow %s a throw leaves the job %s, and only saved carry is kept',
  async (onThrow, state) => {
    const { engine } = createWorld();
    engine.handle({ ...note, onThrow }, (run) => {
      run.saveCarry(1);
      throw new Error('boom');
    });
    engine.enqueue(note, 'a');
    await engine.drain();
    expect(engine.job(1)).toMatchObject({ state, reason: 'boom', carry: 1 });
  },
);

test('progress and saved carry can be seen mid-run', async () => {
  const { engine, clock, join } = createWorld();
  const gate = Promise.withResolvers<void>();
  engine.handle(note, (run) => (run.saveCarry(3), run.progress({ done: 3, total: 10 }), gate.promise));
  engine.enqueue(note, 'a');
  const drained = engine.drain();
  await clock.advance(250);
  expect(join().engine.job(1)).toMatchObject({
    state: 'running',
    carry: 3,
    progress: { done: 3, total: 10 },
  });
  gate.resolve();
  await drained;
});

test('a job has 5 attempts, 20, 40, 80 and 160 s apart, counted from the end of each run', async () => {
  const { engine, clock } = createWorld();
  const attempts: number[] = [];
  const waits: number[] = [];
  engine.handle(
    { ...note, backoff: { jitter: false } },
    (run) => (attempts.push(run.attempt), clock.jump(7000), { type: 'retry' }),
  );
  engine.enqueue(note, 'a');
  for (let { nextReadyAt } = await engine.drain(); nextReadyAt; { nextReadyAt } = await engine.drain()) {
    waits.push(nextReadyAt - clock.now());
    clock.jump(nextReadyAt - clock.now());
  }
  expect(attempts).toEqual([1, 2, 3, 4, 5]);
  expect(waits).toEqual([20_000, 40_000, 80_000, 160_000]);
  expect(engine.job(1).state).toBe('failed');
});

test('a wait is capped at 10 min unless the first is longer, and is never zero', () => {
  expect(backoffMs({ jitter: false }, 1, 5000)).toBe(600_000);
  expect(backoffMs({ jitter: false, firstMs: 3_600_000 }, 1, 2)).toBe(3_600_000);
  expect(backoffMs({ firstMs: 0 }, 1, 1)).toBe(1);
});

test('jitter takes off up to half, and is the same for the same job and attempt', () => {
  const waits = (): number[] => Array.from({ length: 1000 }, (_, job) => backoffMs({}, job, 1));
  expect(waits()).toEqual(waits());
  expect(Math.min(...waits())).toSatisfy((least: number) => least >= 10_000 && least < 10_200);
  expect(Math.max(...waits())).toSatisfy((most: number) => most <= 20_000 && most > 19_800);
});

test.each([
  [`payload = '5'`, 'The stored payload cannot be read'],
  [`payload = '{'`, 'The stored payload cannot be read'],
  [`carry = '"text"'`, 'The stored carry cannot be read'],
])('a job with %s is abandoned with the reason', async (damage, reason) => {
  const { engine, runtime } = createWorld();
  engine.handle(note, () => expect.unreachable());
  engine.enqueue(note, 'a');
  runtime.catalog.db.exec(`UPDATE jobs SET ${damage}`);
  expect(await engine.drain()).toMatchObject({ abandoned: 1 });
  expect(engine.job(1).reason).toContain(reason);
});

test('a manual retry restores all the attempts, and keeps the history', async () => {
  const { engine, clock } = createWorld();
  engine.handle(note, () => ({ type: 'retry', afterMs: 1 }));
  engine.enqueue(note, 'a', { attempts: 2 });
  for (let round = 0; round < 6; round += 1) {
    if (round === 3) expect(engine.retry(1)).toBe(true);
    await engine.drain();
    await clock.advance(1);
  }
  expect(engine.job(1)).toMatchObject({ state: 'failed', attempts: 4, maxAttempts: 4 });
  expect(engine.job(1).runs.map((run) => run.outcome)).toEqual(['retried', 'failed', 'retried', 'failed']);
});

test('cancelled is final for a pending job and for a running one', async () => {
  const { engine } = createWorld();
  engine.handle(note, (run) => (engine.cancel(run.jobId), run.signal.throwIfAborted()));
  engine.enqueueMany(note, ['runs', 'waits']);
  expect([engine.cancel(2), engine.cancel(2)]).toEqual([true, false]);
  expect(await engine.drain()).toMatchObject({ cancelled: 1, stopped: 'drained' });
  expect([1, 2].map((id) => engine.job(id).state)).toEqual(['cancelled', 'cancelled']);
});

test("a cancel reaches another process's run at its next renewal", async () => {
  const { engine, clock, join } = createWorld();
  engine.handle(note, ({ signal }) => new Promise((_, reject) => signal.addEventListener('abort', reject)));
  engine.enqueue(note, 'a');
  const drained = engine.drain();
  await clock.advance(0);
  join().engine.cancel(1);
  await clock.advance(20_000);
  expect(await drained).toMatchObject({ cancelled: 1 });
});
