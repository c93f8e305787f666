import { expect, test } from 'vitest';
import { startRemoteHost } from '../../../test/remote.ts';
import type { RedisServer } from '../../../test/redis.ts';

const offered = async (redis: RedisServer): Promise<number> =>
  (await redis.send('keys', 'lull:jobs*:away:*-*-*')).match(/lull:jobs/g)?.length ?? 0;

test("jobs with and without a newer option share a worker's slots, by priority", async () => {
  const { send, addWorker, finished, job, redis, sandbox } = await startRemoteHost();
  const line = (name: string) => `mkdir slot && echo ${name} >> order && sleep 0.05 && rmdir slot`;
  const ids = [
    await send(line('low'), { priority: 'low' }),
    await send(line('low'), { priority: 'low', errexit: true }),
    await send(line('normal')),
    await send(line('normal')),
    await send(line('high'), { priority: 'high', errexit: true }),
    await send(line('high'), { priority: 'high', errexit: true }),
  ];
  await expect.poll(() => offered(redis)).toBe(6);
  expect(await job(ids[1] ?? 0)).toMatchObject({ waitingFor: 'a worker' });
  await addWorker('one');
  for (const id of ids) expect(await finished(id)).toMatchObject({ state: 'succeeded' });
  expect(sandbox.read('order')).toBe('high\nhigh\nnormal\nnormal\nlow\nlow\n');
});

test('a job that waits for a newer worker can be cancelled, and leaves nothing in Redis', async () => {
  const { send, call, finished, redis } = await startRemoteHost();
  const id = await send('true | true', { pipefail: true });
  await expect.poll(() => offered(redis)).toBe(1);
  await call('jobs.cancel', { ids: [id] });
  expect(await finished(id)).toMatchObject({ state: 'cancelled' });
  expect(await offered(redis)).toBe(0);
});
