// Simulates many machines: it takes each job as a worker does, and reports success at once without running it.
import { Worker } from 'bullmq';
import { Redis } from 'ioredis';
import { systemClock } from '../../core/dist/platform/system-clock.js';
import { FIRST_LEVEL } from '../../core/dist/features/remote/levels.js';
import { RedisKeys } from '../../core/dist/features/remote/redis-keys.js';
import { WorkerConnection } from '../../core/dist/features/remote/worker/worker-connection.js';

const { url, key, queue } = JSON.parse(process.argv[2]);
const redis = new Redis(url, { maxRetriesPerRequest: null });
const connection = new WorkerConnection(redis, { key, queue, clock: systemClock }, 'stand-in');

async function succeed({ data }) {
  const { token } = connection.signer.verify('job', data);
  if (!(await connection.takeTicket(token))) throw new Error('The job was not on offer');
  const now = Date.now();
  await connection.sendResult({
    token,
    worker: 'stand-in',
    startedAt: now,
    endedAt: now,
    ending: { type: 'done', exitCode: 0 },
  });
}

await new Worker(new RedisKeys(queue).name, succeed, {
  connection: redis,
  prefix: RedisKeys.prefix(FIRST_LEVEL),
  concurrency: 100,
}).waitUntilReady();
console.log('ready');
