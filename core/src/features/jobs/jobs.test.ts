import { expect, test } from 'vitest';
import { startHosted, type Hosted } from '../../../test/hosted.ts';
import type { JobFilter } from '../../contract/index.ts';

async function withJobs(): Promise<Hosted & { ids: (filter: JobFilter) => Promise<number[]> }> {
  const hosted = await startHosted({ serves: false });
  await hosted.call('queues.set', { name: 'photos' });
  await hosted.add('echo 100%');
  await hosted.add(['convert', 'Été [1].jpg'], { queue: 'photos', name: 'Resize' });
  await hosted.add('echo a_b', { queue: 'photos' });
  await hosted.call('jobs.cancel', { ids: [3] });
  return {
    ...hosted,
    ids: async (filter) => (await hosted.call('jobs.list', filter)).items.map(({ id }) => id),
  };
}

test('jobs are listed newest first, filtered, and paged by cursor', async () => {
  const { call, ids } = await withJobs();
  expect(await ids({ queue: 'photos' })).toEqual([3, 2]);
  expect(await ids({ states: ['pending'] })).toEqual([2, 1]);
  expect(await ids({ upToId: 1 })).toEqual([1]);
  expect(await call('jobs.list', { limit: 2 })).toMatchObject({ items: [{ id: 3 }, { id: 2 }], next: 2 });
  expect(await call('jobs.list', { limit: 2, cursor: 2 })).toMatchObject({ items: [{ id: 1 }], next: null });
  expect(await call('jobs.count', { queue: 'photos' })).toMatchObject({
    pending: 1,
    cancelled: 1,
    failed: 0,
  });
  expect(await call('jobs.count', { search: 'echo' })).toMatchObject({ pending: 1, cancelled: 1 });
});

test('a search matches literal text and ignores case', async () => {
  const { ids } = await withJobs();
  const searches = ['%', '_', 'RESIZE', 'éTÉ [1]', 'é*', "' OR 1 --", '#3'];
  expect(await Promise.all(searches.map((search) => ids({ search })))).toEqual([
    [1],
    [3],
    [2],
    [2],
    [],
    [],
    [3],
  ]);
});

test('a bulk action changes all matching jobs and no newer one, and one unknown id makes it change nothing', async () => {
  const { call, add, ids } = await withJobs();
  for (let job = 0; job < 600; job += 1) await add('true');
  await expect(call('jobs.cancel', { ids: [1, 9999] })).rejects.toThrow('There is no job 9999.');
  expect(await call('jobs.cancel', { filter: { upToId: 602 } })).toEqual({ changed: 601, skipped: 1 });
  expect(await ids({ states: ['pending'] })).toEqual([603]);
  expect(await call('jobs.retry', { filter: { queue: 'photos' } })).toEqual({ changed: 2, skipped: 0 });
});

test('a queue with unfinished jobs cannot be removed, and its finished jobs outlive it', async () => {
  const { call, ids } = await withJobs();
  await expect(call('queues.remove', { name: 'photos' })).rejects.toThrow('still has 1 unfinished job');
  await call('jobs.cancel', { ids: [2] });
  await call('queues.remove', { name: 'photos' });
  expect(await ids({})).toEqual([3, 2, 1]);
  await call('jobs.retry', { ids: [2] });
  expect(await call('jobs.get', { id: 2 })).toMatchObject({ state: 'pending', queue: 'default' });
});
