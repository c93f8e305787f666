import { Redis } from 'ioredis';
import { describeError, SECOND } from '../../../contract/index.ts';
import { redisOptions } from '../connect.ts';
import { explainRedisError } from '../redis-errors.ts';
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
