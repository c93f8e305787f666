// Simulates many machines: it takes each job as a worker does, and reports success at once without running it.
import { Worker } from 'bullmq';
import { Redis } from 'ioredis';
import { systemClock } from '../../core/dist/platform/system-clock.js';
import { RedisKeys } from '../../core/dist/features/remote/redis-keys.js';
import { Signer } from '../../core/dist/features/remote/signer.js';
import { WorkerConnection } from '../../core/dist/features/remote/worker/worker-connection.js';

const { url, key, queue } = JSON.parse(process.argv[2]);
const [keys, signer] = [new RedisKeys(queue), new Signer(key, queue)];
const redis = new Redis(url, { maxRetriesPerRequest: null });
const connection = new WorkerConnection(redis, { keys, signer, id: 'stand-in', clock: systemClock });

async function succeed({ data }) {
  const { token } = signer.verify('job', data);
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

await new Worker(keys.name, succeed, {
  connection: redis,
  prefix: RedisKeys.PREFIX,
  concurrency: 100,
}).waitUntilReady();
console.log('ready');
