import { expect, test, vi } from 'vitest';
import { MINUTE, SECOND } from '../../contract/index.ts';
import { createTestClock } from '../../timers/test-clock.ts';
import { awaitService } from './await-service.ts';

test.each([
  ['at once', SECOND, Infinity, null, 0],
  ['after minutes', 9 * MINUTE, Infinity, null, 1],
  ['never, and ends', Infinity, MINUTE, 'The engine did not start.', 1],
  ['never', Infinity, Infinity, 'The engine has not answered for 10m, and may still be starting.', 1],
])('a service that answers %s is reported so', async (_, servesAfterMs, endsAfterMs, problem, notes) => {
  const clock = createTestClock();
  const startedAt = clock.now();
  const onSlow = vi.fn();
  const result = awaitService(clock, {
    isServing: async () => clock.now() - startedAt >= servesAfterMs,
    hasEnded: () => clock.now() - startedAt >= endsAfterMs,
    onSlow,
  });
  await clock.advance(11 * MINUTE);
  expect([await result, onSlow.mock.calls.length]).toEqual([problem, notes]);
});
