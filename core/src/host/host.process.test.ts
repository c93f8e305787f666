import { expect, test } from 'vitest';
import { startHosted } from '../../test/hosted.ts';
import { until } from '../../test/sandbox.ts';
import { START } from '../../test/world.ts';
import { createTestClock } from '../timers/test-clock.ts';

test('an always queue runs a delayed job at its time, and a manual one waits for a drain', async () => {
  const clock = createTestClock(START);
  const { call, add, finished } = await startHosted({ clock });
  await call('queues.set', { name: 'by-hand', when: 'manual' });
  const [manual, delayed] = [await add('true', { queue: 'by-hand' }), await add('true', { delayMs: 90_000 })];
  await clock.advance(89_999);
  expect((await call('jobs.get', { id: delayed })).waitingFor).toMatch(/^its start at /);
  await clock.advance(1);
  expect((await finished(delayed)).state).toBe('succeeded');
  expect((await call('jobs.get', { id: manual })).waitingFor).toBe('a manual drain');
});

test.each([
  ['leave', 1, ['succeeded']],
  ['wait', 0, ['succeeded']],
  ['interrupt', 0, ['interrupted', 'succeeded']],
] as const)('stopping with "%s" loses nothing', async (mode, adopted, outcomes) => {
  const { add, host, sandbox } = await startHosted();
  const id = await add(`echo started >> log; ${until('go')}`);
  await expect.poll(() => sandbox.read('log')).toBe('started\n');
  const stopped = host.stop(mode);
  if (mode === 'wait') sandbox.write('go');
  await stopped;

  const next = await startHosted({}, sandbox);
  sandbox.write('go');
  const job = await next.finished(id);
  expect(job.runs.map((run) => run.outcome)).toEqual(outcomes);
  expect(job.attempts).toBe(1);
  expect((await next.call('recoveries.list', {})).items[0]).toMatchObject({
    adopted,
    reclaimed: 0,
    afterCrash: false,
  });
});
