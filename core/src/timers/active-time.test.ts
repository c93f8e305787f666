import { expect, test } from 'vitest';
import { ActiveTime } from './active-time.ts';
import { createTestClock } from './test-clock.ts';

test('active time counts neither a pause, a change of the clock, nor anything after its stop', async () => {
  const clock = createTestClock();
  const time = new ActiveTime(clock);
  await clock.advance(2500);
  time.setPaused(true);
  await clock.advance(60_000);
  time.setPaused(false);
  clock.jump(3_600_000);
  await clock.advance(30_000);
  expect(time.stop()).toBe(32_500);
  await clock.advance(5000);
  expect(time.read()).toBe(32_500);
});

test('where monotonic time runs on through a sleep, the sleep counts as at most a second', () => {
  let monotonic = 0;
  const time = new ActiveTime({ now: () => 0, monotonic: () => monotonic, after: () => () => {} });
  monotonic += 8 * 3_600_000;
  expect(time.stop()).toBe(1000);
});
