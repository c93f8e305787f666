import { expect, test, vi } from 'vitest';
import { createWorld, note, START, type Member } from '../../../test/world.ts';
import { DAY, HOUR, MINUTE, SECOND } from '../../contract/index.ts';
import { requireQueue, removeQueue, setQueue } from '../store/queues.ts';
import { rateWaitMs } from '../store/rates.ts';

/** `starts` has the time that had really passed at each start. */
function createRated(rate: string | null, jobs: number, concurrency = 4) {
  const world = createWorld();
  const starts: number[] = [];
  const handle = ({ engine }: Member): void =>
    engine.handle(note, ({ payload }) => {
      starts.push(world.clock.monotonic());
      if (payload === 'fails') throw new Error('It failed.');
    });
  const add = (count: number) =>
    world.engine.enqueueMany(note, Array.from({ length: count }, String), { queue: 'api' });
  handle(world);
  world.engine.setQueue('api', { rate, concurrency });
  const ids = add(jobs).map(({ id }) => id);
  /** Lets the steps that are due run, and then the time pass. */
  async function pass(ms: number): Promise<void> {
    const settle = async (): Promise<void> => {
      for (let turn = 0; turn < 12; turn += 1) await world.clock.advance(0);
    };
    await settle();
    await world.clock.advance(ms);
    await settle();
  }
  return { ...world, starts, handle, add, ids, pass };
}

test('a drain waits for the rate, and each job starts at the first instant that is allowed', async () => {
  const { engine, starts, pass } = createRated('2/s', 5);
  const drained = engine.drain();
  await pass(999);
  expect(starts).toEqual([0, 0]);
  await pass(1);
  expect(starts).toEqual([0, 0, 1000, 1000]);
  await pass(1000);
  expect(await drained).toMatchObject({ completed: 5, stopped: 'drained', held: 0 });
});

test('the window slides, so a quiet time saves up no more than the rate', async () => {
  const { engine, starts, pass, add } = createRated('2/10s', 1);
  await engine.drain();
  await pass(9 * SECOND);
  add(3);
  const drained = engine.drain();
  await pass(SECOND);
  await pass(9 * SECOND);
  await drained;
  await pass(HOUR);
  add(3);
  void engine.drain({ maxJobs: 3 });
  await pass(0);
  expect(starts).toEqual([0, 9000, 10_000, 19_000, HOUR + 19_000, HOUR + 19_000]);
});

test('a waiting job names the rate, and runOne tells when to come back', async () => {
  const { engine, ids, clock } = createRated('1/h', 2);
  expect(await engine.runOne()).toMatchObject({ ran: true });
  await clock.advance(MINUTE);
  expect(await engine.runOne()).toEqual({ ran: false, unhandled: 0, nextReadyAt: START + HOUR });
  expect(engine.job(ids[1] ?? 0)).toMatchObject({
    waitReason: 'rate',
    waitingFor: expect.stringMatching(/^the queue's rate of 1\/h, until /) as string,
  });
  await clock.advance(HOUR - MINUTE);
  expect(engine.job(ids[1] ?? 0).waitReason).not.toBe('rate');
  expect(await engine.runOne()).toMatchObject({ ran: true });
});

test('a drain that waits for the rate keeps its deadline, and other queues are not held', async () => {
  const { engine, pass } = createRated('1/h', 3);
  engine.enqueueMany(note, ['a', 'b']);
  const drained = engine.drain({ deadline: START + MINUTE });
  await pass(MINUTE);
  expect(await drained).toMatchObject({ completed: 3, stopped: 'deadline', moreToDo: true });
});

test('retries count', async () => {
  const { engine, starts, pass } = createRated('1/m', 0);
  const { id } = engine.enqueue(note, 'fails', { queue: 'api', maxAttempts: 3 });
  await engine.drain();
  engine.retry(id);
  void engine.drain();
  await pass(MINUTE - 1);
  expect(starts).toEqual([0]);
  await pass(1);
  expect(starts).toEqual([0, MINUTE]);
});

test('processes on one catalog share one allowance', async () => {
  const { engine, join, handle, starts, pass } = createRated('3/s', 6, 2);
  const other = join();
  handle(other);
  const drains = Promise.all([engine.drain(), other.engine.drain()]);
  await pass(SECOND);
  expect(starts).toEqual([0, 0, 0, 1000, 1000, 1000]);
  await pass(SECOND);
  await drains;
});

test.each([40 * DAY, -40 * DAY])('a restart and a clock moved by %i ms change nothing', async (jumpMs) => {
  const { engine, clock, join, handle, starts, pass, setLiveness } = createRated('1/2h', 1);
  await engine.drain();
  await engine.close();
  setLiveness('dead');
  clock.jump(jumpMs);
  const next = join();
  handle(next);
  next.engine.enqueue(note, 'later', { queue: 'api' });
  const drained = next.engine.drain();
  await pass(2 * HOUR - 1);
  expect(starts).toEqual([0]);
  await pass(1);
  expect(await drained).toMatchObject({ completed: 1 });
});

test('a changed rate reaches the waiting jobs at once, and counts the starts that the old one did', async () => {
  const { engine, starts, pass } = createRated('2/h', 8);
  const drained = engine.drain();
  await pass(MINUTE);
  engine.setQueue('api', { rate: '3/h' });
  await pass(MINUTE);
  expect(starts).toEqual([0, 0, MINUTE]);
  engine.setQueue('api', { rate: '1/5m' });
  await pass(4 * MINUTE);
  expect(starts).toEqual([0, 0, MINUTE, 6 * MINUTE]);
  engine.setQueue('api', { rate: null });
  expect(await drained).toMatchObject({ completed: 8 });
});

test('neither pruning nor removing the queue gives a fresh allowance, and its log goes once it is spent', async () => {
  const { engine, runtime, clock, add } = createRated('2/h', 2);
  const logged = () => runtime.catalog.number('SELECT count(*) AS value FROM rate_starts');
  await engine.drain();
  runtime.catalog.db.exec('DELETE FROM jobs');
  removeQueue(runtime.context, 'api');
  engine.setQueue('api', { rate: '2/h' });
  add(1);
  expect(await engine.runOne()).toMatchObject({ ran: false, nextReadyAt: START + HOUR });
  await clock.advance(HOUR);
  expect(logged()).toBe(2);
  engine.setQueue('api', { rate: null });
  expect(logged()).toBe(0);
});

test('a job that waits for its rate keeps no lock from a job of another queue', async () => {
  const { engine, pass, starts } = createRated('1/h', 1);
  await engine.drain();
  engine.enqueue(note, 'older', { queue: 'api', locks: ['site'] });
  const { id } = engine.enqueue(note, 'younger', { locks: ['site'] });
  void engine.drain();
  await pass(0);
  expect(engine.job(id).state).toBe('succeeded');
  expect(starts).toHaveLength(2);
});

test('a run that is slow to begin counts from when it does', async () => {
  const { engine, runtime, clock, pass } = createRated('1/s', 0);
  const slow = { ...note, kind: 'slow' };
  const begun: number[] = [];
  const cleanUp = { resumeFrom: () => null, run: async () => 'left' as const, forget: () => {} };
  runtime.handlers.add(
    slow,
    async ({ payload }, link) => {
      await new Promise<void>((resolve) => clock.after(Number(payload), resolve));
      begun.push(clock.monotonic());
      link.reportSending?.();
    },
    undefined,
    cleanUp,
  );
  engine.enqueueMany(slow, ['2500', '0'], { queue: 'api' });
  const drained = engine.drain();
  for (let step = 0; step < 8; step += 1) await pass(500);
  await drained;
  expect(begun).toEqual([2500, 3500]);
});

test('the wait for many jobs is that of the last of them', async () => {
  const { engine, runtime, clock, add } = createRated('3/m', 1);
  await engine.drain();
  await clock.advance(10 * SECOND);
  add(1);
  await engine.drain();
  const queue = requireQueue(runtime.context, 'api');
  const waits = [0, 1, 2, 3, 4, 5, 7].map((jobs) => rateWaitMs(runtime.context, queue, jobs) / SECOND);
  expect(waits).toEqual([0, 0, 50, 60, 60, 110, 120]);
});

test('a queue cannot be remote and have a rate, whichever comes first', () => {
  const { context } = createRated('2/s', 0).runtime;
  const remote = 'redis://127.0.0.1:1';
  expect(() => setQueue(context, 'api', { remote })).toThrow('A remote queue cannot have a rate');
  setQueue(context, 'api', { remote, rate: null });
  expect(() => setQueue(context, 'api', { rate: '1/s' })).toThrow('A remote queue cannot have a rate');
});

test('a queue with no rate logs nothing', async () => {
  const { engine, runtime } = createRated(null, 3);
  expect(await engine.drain()).toMatchObject({ completed: 3 });
  expect(runtime.catalog.number('SELECT count(*) AS value FROM rate_logs')).toBe(0);
});

test('a reboot is not forgotten once the new uptime has passed the old', async () => {
  const { engine, runtime, clock, add } = createRated('1/m', 1);
  const setUptime = (seconds: number) =>
    vi.spyOn(clock, 'sinceBoot').mockReturnValue({ awakeMs: seconds * SECOND, upMs: seconds * SECOND });
  setUptime(20);
  await engine.drain();
  add(1);
  setUptime(5);
  expect(await engine.runOne()).toMatchObject({ ran: false });
  setUptime(30);
  expect(rateWaitMs(runtime.context, requireQueue(runtime.context, 'api'))).toBe(30 * SECOND);
});
