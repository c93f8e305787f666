import { expect, test } from 'vitest';
import { createWorld, note, START, type World } from '../../test/world.ts';
import { DAY, HOUR, MINUTE, SECOND } from '../contract/index.ts';
import { withRetry } from '../timers/with-retry.ts';
import { successResult } from '../timers/timer-result.ts';
import { scheduleWorkflow } from './engine-schedules.ts';
import { serveQueues } from '../features/jobs/serve-queues.ts';
import { startWorkflowTimers } from '../features/workflows/workflow-timers.ts';

function createServingWorld(): World {
  const world = createWorld();
  serveQueues(world.runtime, {
    claimableUpTo: (queue, now) => (queue.paused ? null : now),
    recordJobStart: () => {},
  });
  startWorkflowTimers(world.runtime, () => false);
  return world;
}

/** Fails each commit after its work is done, as a full disk does. It stops after 50, so that a busy loop ends. */
function failCommits({ runtime: { catalog } }: World): () => number {
  const transact = catalog.transact.bind(catalog);
  let tries = 0;
  catalog.transact = (work) =>
    catalog.db.inTransaction || ++tries > 50
      ? transact(work)
      : transact(() => {
          work();
          throw new Error('full');
        });
  return () => tries;
}

async function flushEventLoop({ clock }: World): Promise<void> {
  for (let turn = 0; turn < 20; turn += 1) await clock.advance(0);
}

test('a schedule that cannot even store its error is not due again at once', async () => {
  const world = createWorld();
  world.engine.schedules.declare([{ name: 's', cron: '0 * * * *', task: note, payload: '' }]);
  world.clock.jump(HOUR);
  failCommits(world);
  expect(await world.engine.schedules.tick()).toMatchObject({ errors: [{ schedule: 's' }], nextAt: null });
});

test('a runner step that fails to commit is not retried at once for a job that it would have made ready', async () => {
  const world = createServingWorld();
  let tries: (() => number) | undefined;
  world.engine.handle(note, () => ((tries ??= failCommits(world)), { type: 'interrupted' }));
  world.engine.enqueue(note, '');
  await flushEventLoop(world);
  expect(tries?.()).toBeLessThan(4);
});

test('a runner step that fails to commit is not retried every millisecond for a snooze that has run out', async () => {
  const world = createServingWorld();
  let tries: (() => number) | undefined;
  world.engine.handle(note, () => ((tries ??= failCommits(world)), { type: 'snooze', until: START }));
  world.engine.enqueue(note, '');
  await flushEventLoop(world);
  await world.clock.advance(1500);
  expect(tries?.()).toBeLessThan(10);
});

test('a workflow timer that fails to commit is not retried at once for the timer that it would have armed', async () => {
  const world = createServingWorld();
  world.engine.workflows.start({ name: 'flow', steps: [{ sleepMs: 500 }, { sleepUntil: START }] });
  await flushEventLoop(world);
  const tries = failCommits(world);
  await world.clock.advance(500);
  expect(tries()).toBe(1);
});

test('a run that waits its turn starts when a timer ends the workflow ahead of it', async () => {
  const world = createServingWorld();
  const { engine, clock } = world;
  const workflow = { name: 'flow', steps: [{ sleepMs: MINUTE }] };
  engine.schedules.declare([scheduleWorkflow({ name: 's', cron: '0 * * * *', catchUp: 'all', workflow })]);
  clock.jump(2 * HOUR);
  await engine.schedules.tick();
  await flushEventLoop(world);
  await clock.advance(MINUTE);
  await flushEventLoop(world);
  expect([1, 2].map((id) => engine.workflows.get(id).state)).toEqual(['succeeded', 'running']);
});

test('a job that was ready before the clock was set back starts when its time comes again', async () => {
  const world = createServingWorld();
  const { engine, clock } = world;
  const blocker = Promise.withResolvers<void>();
  engine.handle(note, ({ payload }) => (payload === 'first' ? blocker.promise : undefined));
  engine.enqueue(note, 'first');
  const { id } = engine.enqueue(note, 'second', { delayMs: 10 * MINUTE });
  await clock.advance(11 * MINUTE);
  clock.jump(-5 * MINUTE);
  blocker.resolve();
  await flushEventLoop(world);
  await clock.advance(4 * MINUTE - 1);
  expect(engine.job(id).state).toBe('pending');
  await clock.advance(1);
  await flushEventLoop(world);
  expect(engine.job(id).state).toBe('succeeded');
});

test.each([false, true])(
  "a clock set back does not hold up one of the engine's timers (armed again on a wake: %s)",
  async (wakes) => {
    const { clock, runtime } = createWorld();
    let runs = 0;
    const task = withRetry(() => ((runs += 1), successResult(1, { type: 'stop' })));
    runtime.timers.ensure('own', task, { initialDelayMs: 10 * SECOND });
    if (!wakes) runtime.timers.request('own', START + SECOND);
    clock.jump(-DAY);
    if (wakes) runtime.timers.rearm();
    await clock.advance(15 * SECOND);
    expect(runs).toBe(1);
  },
);

test('a backoff that began while the clock was wrong ends when the clock is corrected, and the next one is kept', async () => {
  const { engine, clock } = createWorld();
  engine.handle(note, () => ({ type: 'retry', afterMs: HOUR }));
  engine.enqueue(note, 'added by the right clock');
  clock.jump(DAY);
  engine.enqueue(note, 'added by the wrong one');
  await engine.drain();
  clock.jump(-DAY);
  for (const retried of [2, 0]) {
    await engine.schedules.tick();
    expect(await engine.drain()).toMatchObject({ retried });
    clock.jump(MINUTE);
  }
});

test('a job added while the clock was wrong keeps the start time that a later merge gives it', async () => {
  const { engine, clock } = createWorld();
  engine.handle(note, () => {});
  clock.jump(DAY);
  engine.enqueue(note, 'old', { key: 'k', delayMs: HOUR });
  clock.jump(-DAY);
  engine.enqueue(note, 'new', { key: 'k', delayMs: HOUR });
  await engine.schedules.tick();
  expect(await engine.drain()).toMatchObject({ completed: 0, nextReadyAt: START + HOUR });
});

test('a job that was requeued or retried while the clock was ahead is ready once the clock is corrected', async () => {
  const { engine, clock } = createWorld();
  engine.cancel(engine.enqueue(note, 'retried').id);
  clock.jump(DAY);
  await engine.schedules.tick();
  engine.enqueue(note, 'interrupted', { priority: 'high' });
  engine.retry(1);
  engine.handle(note, () => (clock.now() > START ? (clock.jump(-DAY), { type: 'interrupted' }) : undefined));
  await engine.drain();
  await engine.schedules.tick();
  expect(await engine.drain()).toMatchObject({ completed: 2 });
});

test('a ready job that a delayed merge moves out of a paused queue starts at once', async () => {
  const world = createServingWorld();
  const { engine } = world;
  engine.handle(note, () => {});
  engine.setQueue('other');
  engine.pauseQueue('default');
  const { id } = engine.enqueue(note, 'old', { key: 'k' });
  await flushEventLoop(world);
  engine.enqueue(note, 'new', { key: 'k', queue: 'other', delayMs: DAY });
  await flushEventLoop(world);
  expect(engine.job(id).state).toBe('succeeded');
});
