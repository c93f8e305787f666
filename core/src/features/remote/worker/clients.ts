import { Worker as BullWorker } from 'bullmq';
import { Redis } from 'ioredis';
import { describeError, SECOND } from '../../../contract/index.ts';
import { redisOptions } from '../connect.ts';
import { explainRedisError } from '../redis-errors.ts';
import { RedisKeys } from '../redis-keys.ts';
import type { WorkerOptions } from './options.ts';

/** Opens a Redis client that reconnects without limit, and reports each change of state once. */
export function openRedisClient({ address, leaseMs, onEvent }: WorkerOptions): Redis {
  const redis = new Redis({
    ...redisOptions(address),
    maxRetriesPerRequest: null,
    retryStrategy: () => SECOND,
    disconnectTimeout: 0,
    // A connection to a machine that has vanished gives no error, so a silent one is reopened.
    socketTimeout: Math.max(leaseMs / 3, 10 * SECOND),
  });
  let connected: boolean | null = null;
  redis.on('ready', () => {
    connected = true;
    onEvent({ type: 'connected' });
  });
  redis.on('error', (error) => {
    if (connected !== false)
      onEvent({ type: 'disconnected', message: describeError(explainRedisError(error, address.url)) });
    connected = false;
  });
  return redis;
}

/** Without the delay, BullMQ retries in a busy loop while a full or read-only Redis refuses to give it a job. */
class ThrottledBullWorker extends BullWorker {
  protected override moveToActive(token: string, name?: string): ReturnType<BullWorker['moveToActive']> {
    return super
      .moveToActive(token, name)
      .catch((error: unknown) => this.delay(SECOND).then(() => Promise.reject(error)));
  }
}

/** Starts taking the queue's jobs from BullMQ. `onJob` gets each one's data, which is not yet verified. */
export function openBullWorker(
  redis: Redis,
  { queue, slots, leaseMs }: WorkerOptions,
  onJob: (data: unknown) => Promise<void>,
): BullWorker {
  return new ThrottledBullWorker(new RedisKeys(queue).name, (job) => onJob(job.data), {
    connection: redis,
    prefix: RedisKeys.PREFIX,
    concurrency: slots,
    lockDuration: leaseMs,
    stalledInterval: Math.ceil(leaseMs / 2),
    // BullMQ would give a stalled job to another worker, but only the engine may decide that a job runs again.
    maxStalledCount: 0,
    runRetryDelay: SECOND,
    removeOnComplete: { count: 0 },
    removeOnFail: { count: 0 },
  }).on('error', () => {});
}
