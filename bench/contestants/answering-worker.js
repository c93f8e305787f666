// Stands in for many machines: it takes each job as a worker does, and answers at once without running it.
import { Worker } from 'bullmq';
import { Redis } from 'ioredis';
import { systemClock } from '../../core/dist/platform/system-clock.js';
import { Layout } from '../../core/dist/features/remote/layout.js';
import { Seal } from '../../core/dist/features/remote/seal.js';
import { Post } from '../../core/dist/features/remote/worker/post.js';

const { url, key, queue } = JSON.parse(process.argv[2]);
const [layout, seal] = [new Layout(queue), new Seal(key, queue)];
const redis = new Redis(url, { maxRetriesPerRequest: null });
const post = new Post(redis, { layout, seal, id: 'stand-in', clock: systemClock });

async function answer({ data }) {
  const { token } = seal.open('job', data);
  if (!(await post.takeTicket(token))) throw new Error('The job was not on offer');
  const now = Date.now();
  await post.sendResult({
    token,
    worker: 'stand-in',
    startedAt: now,
    endedAt: now,
    ending: { type: 'done', exitCode: 0 },
  });
}

await new Worker(layout.name, answer, {
  connection: redis,
  prefix: Layout.PREFIX,
  concurrency: 100,
}).waitUntilReady();
console.log('ready');
