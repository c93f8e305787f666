import { expect, test } from 'vitest';
import { serve } from '../../../test/http-server.ts';
import { startHosted } from '../../../test/hosted.ts';
import { START } from '../../../test/world.ts';
import { createTestClock } from '../../timers/test-clock.ts';

test('a request that gets no response times out after a minute', async () => {
  const clock = createTestClock(START);
  const { add, call, finished } = await startHosted({ clock });
  const { url, seen } = await serve(() => {});
  const id = await add({ http: { url }, attempts: 1 });
  await expect.poll(() => seen).toHaveLength(1);
  await clock.advance(59_999);
  expect((await call('jobs.get', { id })).state).toBe('running');
  await clock.advance(1);
  expect((await finished(id)).reason).toBe('Timed out after 1m');
});
