import { expect, test } from 'vitest';
import { startHosted } from '../../../test/hosted.ts';
import { until } from '../../../test/sandbox.ts';

test('a job that has succeeded is retried only with anyState', async () => {
  const { call, run } = await startHosted();
  const { id } = await run('true');
  expect(await call('jobs.retry', { ids: [id] })).toEqual({ changed: 0, skipped: 1 });
  expect(await call('jobs.retry', { ids: [id], anyState: true })).toEqual({ changed: 1, skipped: 0 });
});

test('a drain shows its progress, and Stop lets the running job finish', async () => {
  const { call, add, sandbox } = await startHosted();
  await call('queues.set', { name: 'by-hand', when: 'manual' });
  for (const line of ['true', until('go'), 'true', 'true']) await add(line, { queue: 'by-hand' });
  const { id } = await call('drains.start', { queue: 'by-hand' });
  await expect.poll(() => call('drains.list', {})).toMatchObject([{ finished: 1, running: 1, remaining: 2 }]);
  expect(await call('drains.stop', { id })).toMatchObject({ stopping: true, report: null });
  sandbox.write('go');
  await expect
    .poll(() => call('drains.list', {}))
    .toMatchObject([{ report: { completed: 2, stopped: 'cancelled' } }]);
});
