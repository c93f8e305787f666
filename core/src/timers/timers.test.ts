import { expect, test } from 'vitest';
import { DAY, type Timer } from '../contract/index.ts';
import { afterAwake, delay, startStopwatch, type Clock } from './clock.ts';
import { withRetry } from './with-retry.ts';
import { createTestClock, type TestClock } from './test-clock.ts';
import type { TimerResult } from './timer-result.ts';
import { Timers } from './timers.ts';

const STOP: TimerResult = { outcome: 'success', next: { type: 'stop' } };

interface Rig {
  clock: TestClock;
  timers: Timers;
  runs: number[];
  snapshot: () => Timer | undefined;
}

/** A timer labelled "t", first due at 100, that records when it runs. */
function rig(
  task: (rig: Rig) => TimerResult | Promise<TimerResult> = () => STOP,
  wrap = (clock: Clock) => clock,
): Rig {
  const clock = createTestClock();
  const timers = new Timers(wrap(clock));
  const made: Rig = {
    clock,
    timers,
    runs: [],
    snapshot: () => timers.list().find(({ label }) => label === 't'),
  };
  timers.ensure('t', () => (made.runs.push(clock.now()), task(made)), { initialDelayMs: 100 });
  return made;
}

test('once runs once, on time, and is removed', async () => {
  const { clock, timers } = rig();
  const runs: number[] = [];
  const label = timers.once(50, () => runs.push(clock.now()));
  await clock.advance(1000);
  expect(runs).toEqual([50]);
  expect(timers.list().map((timer) => timer.label)).toEqual(['t']);
  expect(timers.cancel(label)).toBe(false);
});

test('an interval counts from the end of each run, until it is cancelled', async () => {
  const { clock, timers } = rig();
  const runs: number[] = [];
  const label = timers.interval(10, () => (runs.push(clock.now()), delay(clock, 25)));
  await clock.advance(90);
  expect([timers.cancel(label), timers.cancel(label)]).toEqual([true, false]);
  await clock.advance(1000);
  expect(runs).toEqual([10, 45, 80]);
});

test('ensuring twice installs once, and a stopped timer stays listed', async () => {
  const { clock, timers, runs, snapshot } = rig();
  expect(timers.ensure('t', () => STOP)).toBe(false);
  await clock.advance(1000);
  expect(runs).toEqual([100]);
  expect(snapshot()).toMatchObject({ registration: 'unregistered', condition: 'idle', nextDueAt: null });
});

test('a label has at most 64 characters', () => {
  const { timers } = rig();
  expect(timers.ensure('x'.repeat(64), () => STOP)).toBe(true);
  expect(() => timers.ensure('x'.repeat(65), () => STOP)).toThrow('65 characters');
});

test('a different first task runs only first', async () => {
  const { clock, timers } = rig();
  const order: string[] = [];
  const step = (name: string) => (): TimerResult => (
    order.push(name),
    { outcome: 'success', next: { type: 'recur', afterMs: 10 } }
  );
  timers.ensure('two', step('later'), { first: step('first') });
  await clock.advance(20);
  expect(order).toEqual(['first', 'later', 'later']);
});

test.each<[TimerResult['outcome'], TimerResult['next'], number | null, Timer['condition'], Timer['mode']]>([
  ['success', { type: 'stop' }, null, 'idle', 'once'],
  ['no-work', { type: 'recur', afterMs: 30 }, 130, 'active', 'interval'],
  ['success', { type: 'at', at: 500 }, 500, 'active', 'deadline'],
  ['success', { type: 'retry', afterMs: 5 }, 105, 'retrying', 'retry'],
  ['retryable-failure', { type: 'recur', afterMs: 30 }, 130, 'retrying', 'interval'],
  ['retryable-failure', { type: 'stop' }, null, 'failed', 'once'],
  ['invariant-failure', { type: 'recur', afterMs: 30 }, null, 'failed', 'once'],
])('%s with %j is next due at %s and %s', async (outcome, next, due, condition, mode) => {
  const { clock, snapshot } = rig(() => ({ outcome, next }));
  await clock.advance(100);
  expect(snapshot()).toMatchObject({ condition, mode, nextDueAt: due && new Date(due).toISOString() });
});

test('continue runs again at once', async () => {
  const { clock, runs } = rig((made) =>
    made.runs.length < 3 ? { outcome: 'success', next: { type: 'continue' } } : STOP,
  );
  await clock.advance(100);
  expect(runs).toEqual([100, 100, 100]);
});

test('a throw stops that timer and no other', async () => {
  const { clock, timers, snapshot } = rig(() => Promise.reject(new Error('broken')));
  let others = 0;
  timers.interval(100, () => (others += 1));
  await clock.advance(500);
  expect(snapshot()).toMatchObject({
    condition: 'failed',
    lastOutcome: 'invariant-failure',
    lastError: 'broken',
  });
  expect(others).toBe(5);
});

test("the engine's own timers report a throw, and retry with backoff", async () => {
  let broken = true;
  const task = withRetry(() => (broken ? Promise.reject(new Error('disk')) : STOP));
  const { clock, runs, snapshot } = rig(task);
  await clock.advance(7100);
  expect(runs).toEqual([100, 1100, 3100, 7100]);
  expect(snapshot()).toMatchObject({ condition: 'retrying', lastError: 'disk', failureStreak: 4 });
  broken = false;
  await clock.advance(8000);
  expect(snapshot()).toMatchObject({ condition: 'idle', lastError: null, failureStreak: 0 });
});

test.each([
  ['request', 200, 100],
  ['request', 50, 50],
  ['postpone', 200, 200],
  ['postpone', 50, 100],
] as const)('armed for 100, %s(%i) runs at %i', async (call, at, expected) => {
  const { clock, timers, runs } = rig();
  timers[call]('t', at);
  await clock.advance(1000);
  expect(runs).toEqual([expected]);
});

test.each<[string, (timers: Timers) => unknown, TimerResult['next'], number[]]>([
  [
    'an earlier request beats its result',
    (timers) => timers.request('t', 150),
    { type: 'at', at: 300 },
    [100, 150],
  ],
  [
    'its earlier result beats a request',
    (timers) => timers.request('t', 400),
    { type: 'at', at: 300 },
    [100, 300],
  ],
  ['a request outlives its stop', (timers) => timers.request('t', 400), { type: 'stop' }, [100, 400]],
  [
    'a postponement moves its result',
    (timers) => timers.postpone('t', 400),
    { type: 'at', at: 300 },
    [100, 400],
  ],
  [
    'a later cancel wins',
    (timers) => (timers.request('t', 400), timers.cancel('t')),
    { type: 'at', at: 300 },
    [100],
  ],
  [
    'a later request wins',
    (timers) => (timers.cancel('t'), timers.request('t', 400)),
    { type: 'at', at: 300 },
    [100, 400],
  ],
])('during a run, %s', async (_, act, next, expected) => {
  const { clock, runs } = rig((made) =>
    made.runs.length === 1 ? (act(made.timers), { outcome: 'success', next }) : STOP,
  );
  await clock.advance(1000);
  expect(runs).toEqual(expected);
});

test('a wake-up from an older arming does nothing, and is counted', async () => {
  const cannotCancel = (clock: Clock): Clock => ({
    ...clock,
    after: (ms, callback) => (clock.after(ms, callback), () => {}),
  });
  const { clock, timers, runs, snapshot } = rig(
    () => ({ outcome: 'success', next: { type: 'at', at: 900 } }),
    cannotCancel,
  );
  timers.request('t', 50);
  await clock.advance(500);
  expect(runs).toEqual([50]);
  expect(snapshot()).toMatchObject({ generation: 3, counts: { staleWakeUps: 1 } });
});

test('a snapshot has the state, the last outcomes and the counts', async () => {
  const { clock, timers, snapshot } = rig(async (made) => {
    await delay(made.clock, 10);
    return {
      outcome: made.runs.length === 1 ? 'success' : 'retryable-failure',
      work: 7,
      next: { type: 'recur', afterMs: 90 },
    };
  });
  await clock.advance(105);
  expect(snapshot()).toMatchObject({ registration: 'running', condition: 'active' });
  await clock.advance(110);
  timers.cancel('t');
  expect(snapshot()).toEqual({
    label: 't',
    mode: 'interval',
    registration: 'unregistered',
    condition: 'disabled',
    generation: 3,
    nextDueAt: null,
    lastOutcome: 'retryable-failure',
    lastWorkCount: 7,
    lastError: null,
    lastErrorCode: null,
    lastSuccessAt: '1970-01-01T00:00:00.110Z',
    lastFailureAt: '1970-01-01T00:00:00.210Z',
    failureStreak: 1,
    counts: {
      armings: 3,
      runs: 2,
      successes: 1,
      retryableFailures: 1,
      invariantFailures: 0,
      staleWakeUps: 0,
    },
  });
});

test('a past deadline fires at once', async () => {
  const { clock, timers, runs } = rig();
  timers.request('t', -5000);
  await clock.advance(0);
  expect(runs).toEqual([0]);
});

test.each([NaN, Infinity, 1.5, 2 ** 53])('a deadline of %s is an error, never an early fire', async (at) => {
  const { clock, timers, runs, snapshot } = rig(() => ({ outcome: 'success', next: { type: 'at', at } }));
  expect(() => timers.request('t', at)).toThrow('The deadline is');
  await clock.advance(1000);
  expect(runs).toEqual([100]);
  expect(snapshot()?.condition).toBe('failed');
});

test('a 40-day wait asks for no timeout that would overflow, and a sleep does not make it late', async () => {
  const asked: number[] = [];
  const watched = (clock: Clock): Clock => ({
    ...clock,
    after: (ms, callback) => (asked.push(ms), clock.after(ms, callback)),
  });
  const { clock, timers, runs } = rig(undefined, watched);
  timers.postpone('t', 40 * DAY);
  clock.jump(40 * DAY - 60_000);
  await clock.advance(59_999);
  expect(runs).toEqual([]);
  await clock.advance(1);
  expect(runs).toEqual([40 * DAY]);
  expect(Math.max(...asked)).toBeLessThan(2 ** 31);
});

test('time asleep does not count toward a timeout', async () => {
  const clock = createTestClock();
  let fired = false;
  afterAwake(clock, 30_500, () => (fired = true));
  await clock.advance(20_000);
  clock.jump(6 * 3_600_000);
  await clock.advance(10_499);
  expect(fired).toBe(false);
  await clock.advance(1);
  expect(fired).toBe(true);
});

test('monotonic time follows advance, and ignores a jump either way', async () => {
  const clock = createTestClock('2027-03-01T09:00:00Z');
  const elapsedMs = startStopwatch(clock);
  await clock.advance(300);
  clock.jump(DAY);
  expect(elapsedMs()).toBe(300);
  clock.jump(-2 * DAY);
  await clock.advance(200);
  expect(elapsedMs()).toBe(500);
});

test('with a clock that has only now and after, a span is the distance in wall time', async () => {
  const { now, after, advance, jump } = createTestClock();
  const elapsedMs = startStopwatch({ now, after });
  await advance(300);
  expect(elapsedMs()).toBe(300);
  jump(-DAY);
  expect(elapsedMs()).toBe(DAY - 300);
});
