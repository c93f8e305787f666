import { expect, test } from 'vitest';
import { createWorld, fillDisk, note, START, type World } from '../../../test/world.ts';
import type { Handler } from '../handlers.ts';

function withFiveJobs(handler: (world: World) => ReturnType<Handler<string, number>> = () => {}): World {
  const world = createWorld();
  world.engine.handle(note, () => handler(world));
  world.engine.enqueueMany(note, ['a', 'b', 'c', 'd', 'e']);
  return world;
}

test('nothing runs until the runner is called, and runOne runs one', async () => {
  const { engine, clock } = withFiveJobs();
  await clock.advance(60_000);
  expect(await engine.runOne()).toEqual({ ran: true, jobId: 1, outcome: 'succeeded' });
  expect(engine.job(2).state).toBe('pending');
});

test('a job with no handler stays pending, uses no attempt, and is reported', async () => {
  const { engine } = createWorld();
  engine.handle(note, () => {});
  engine.enqueueMany({ ...note, kind: 'unknown' }, ['a', 'b']);
  engine.enqueue(note, 'later', { delayMs: 900 });
  expect(await engine.drain()).toMatchObject({ stopped: 'drained', unhandled: 2, nextReadyAt: START + 900 });
  expect(engine.job(1)).toMatchObject({
    state: 'pending',
    attempts: 0,
    waitingFor: 'a handler for "unknown"',
  });
});

test('a drain with maxJobs 2 runs 2 jobs', async () => {
  const report = await withFiveJobs().engine.drain({ maxJobs: 2 });
  expect(report).toMatchObject({ completed: 2, stopped: 'budget', moreToDo: true });
});

test('a drain claims jobs until its deadline, and none at the deadline', async () => {
  const report = await withFiveJobs(({ clock }) => clock.jump(1)).engine.drain({ deadline: START + 3 });
  expect(report).toMatchObject({ completed: 3, stopped: 'deadline', moreToDo: true });
});

test('aborting a drain during its first job lets that job finish, and starts no other', async () => {
  const stop = new AbortController();
  const report = await withFiveJobs(() => stop.abort()).engine.drain({ signal: stop.signal });
  expect(report).toMatchObject({ completed: 1, stopped: 'cancelled', moreToDo: true });
});

test('a drain checks its signal first, then its budget, then its deadline', async () => {
  const { engine } = withFiveJobs();
  const spent = { maxJobs: 0, deadline: START };
  expect((await engine.drain({ ...spent, signal: AbortSignal.abort() })).stopped).toBe('cancelled');
  expect((await engine.drain(spent)).stopped).toBe('budget');
  expect(await engine.drain()).toMatchObject({ completed: 5, stopped: 'drained', moreToDo: false });
});

test('with several slots the budget counts claims, and the drain waits for what it started', async () => {
  const gate = Promise.withResolvers<void>();
  const { engine, clock } = withFiveJobs(() => gate.promise);
  engine.setQueue('default', { concurrency: 4 });
  let ended = false;
  const drained = engine.drain({ maxJobs: 3 }).finally(() => (ended = true));
  await clock.advance(1000);
  expect([1, 2, 3, 4].map((id) => engine.job(id).state)).toEqual([
    'running',
    'running',
    'running',
    'pending',
  ]);
  expect(ended).toBe(false);
  gate.resolve();
  expect(await drained).toMatchObject({ completed: 3, stopped: 'budget' });
});

test("two drains share a queue's slots, and one that waits for a slot still meets its deadline", async () => {
  const gate = Promise.withResolvers<void>();
  const { engine, clock } = withFiveJobs(() => gate.promise);
  const first = engine.drain();
  await clock.advance(0);
  const second = engine.drain({ deadline: START + 100 });
  await clock.advance(100);
  expect(await second).toMatchObject({ completed: 0, stopped: 'deadline' });
  gate.resolve();
  expect(await first).toMatchObject({ completed: 5 });
});

test('an interrupted run requeues its job, refunds the attempt and ends the drain as cancelled', async () => {
  const { engine } = withFiveJobs(() => ({ type: 'interrupted' }));
  expect(await engine.drain()).toMatchObject({ interrupted: 1, stopped: 'cancelled', moreToDo: true });
  expect(engine.job(1)).toMatchObject({ state: 'pending', attempts: 0 });
});

test.each([
  [{ type: 'retry', afterMs: 0 }, { retried: 5 }],
  [{ type: 'snooze', until: 0 }, { snoozed: 5 }],
] as const)(
  'an unlimited drain on a stopped clock ends when every job returns %j',
  async (outcome, counts) => {
    expect(await withFiveJobs(() => outcome).engine.drain()).toMatchObject({ ...counts, stopped: 'drained' });
  },
);

test('a drain runs a manual queue, respects a pause, and can be limited to one queue', async () => {
  const { engine } = withFiveJobs();
  for (const queue of ['by-hand', 'paused']) {
    engine.setQueue(queue, { when: 'manual' });
    engine.enqueue(note, queue, { queue });
  }
  engine.pauseQueue('paused');
  expect(await engine.drain({ queue: 'by-hand' })).toMatchObject({ completed: 1 });
  expect(await engine.drain()).toMatchObject({ completed: 5, stopped: 'drained' });
  engine.resumeQueue('paused');
  expect(await engine.drain()).toMatchObject({ completed: 1 });
});

test('calls of runOne take turns among the queues', async () => {
  const { engine } = withFiveJobs();
  engine.setQueue('other');
  engine.enqueue(note, 'f', { queue: 'other' });
  expect([await engine.runOne(), await engine.runOne()]).toMatchObject([{ jobId: 1 }, { jobId: 6 }]);
});

test('settlements and claims that are ready together share a commit', async () => {
  const { engine, runtime } = createWorld();
  engine.setQueue('default', { concurrency: 16 });
  engine.handle(note, () => {});
  engine.enqueueMany(note, Array<string>(160).fill('a'));
  let commits = 0;
  runtime.catalog.onChange((topic) => (commits += Number(topic === 'jobs')));
  expect(await engine.drain()).toMatchObject({ completed: 160 });
  expect(commits).toBe(11);
});

test('when the disk fills there is a clear error and no false success, and work resumes once there is room', async () => {
  let makeRoom: (() => void) | undefined;
  let runs = 0;
  const { engine } = withFiveJobs(({ runtime }) => void ((runs += 1), (makeRoom ??= fillDisk(runtime))));
  const full = expect.objectContaining({
    code: 'unavailable',
    message: expect.stringContaining('the disk is full'),
  });
  await expect(engine.drain()).rejects.toEqual(full);
  expect(() => engine.enqueue(note, 'refused')).toThrow(full);
  expect(engine.job(1).state).toBe('running');

  makeRoom?.();
  await engine.drain();
  expect([1, 2, 3, 4, 5].map((id) => engine.job(id).state)).toEqual(Array(5).fill('succeeded'));
  expect(runs).toBe(5);
});

test.each([
  [false, 'succeeded'],
  [true, 'pending'],
])('closing with interrupt: %s leaves the running job %s, and starts no other', async (interrupt, state) => {
  const { engine, clock, join } = createWorld();
  const gate = Promise.withResolvers<void>();
  engine.handle(note, async ({ signal }) => (await gate.promise, signal.throwIfAborted()));
  engine.enqueueMany(note, ['a', 'b']);
  const drained = engine.drain();
  await clock.advance(0);
  const closed = engine.close({ interrupt });
  await clock.advance(0);
  gate.resolve();
  await closed;
  expect((await drained).stopped).toBe('cancelled');
  expect([1, 2].map((id) => join().engine.job(id).state)).toEqual([state, 'pending']);
});
