import { isIP } from 'node:net';
import { Redis, type RedisOptions } from 'ioredis';
import { SECOND, type RemoteAddress } from '../../contract/index.ts';
import { explainRedisError } from './redis-errors.ts';

const COMMAND_TIMEOUT_MS = 15 * SECOND;

export function redisOptions({ url, password }: RemoteAddress): RedisOptions {
  const { protocol, hostname, port, username, pathname } = new URL(url);
  const host = hostname.replace(/^\[(.*)\]$/, '$1');
  return {
    host,
    port: Number(port || 6379),
    db: Number(pathname.slice(1)),
    username: decodeURIComponent(username) || undefined,
    password: password ?? undefined,
    // Node sends no server name (SNI) by default, and a shared host needs it.
    tls: protocol === 'rediss:' ? { servername: isIP(host) ? undefined : host } : undefined,
    keepAlive: 10 * SECOND,
  };
}

/** Opens a connection that never queues commands or reconnects, so that its caller sees every failure. */
export async function connect(address: RemoteAddress, signal?: AbortSignal): Promise<Redis> {
  const redis = new Redis({
    ...redisOptions(address),
    lazyConnect: true,
    enableOfflineQueue: false,
    retryStrategy: null,
    commandTimeout: COMMAND_TIMEOUT_MS,
    disconnectTimeout: 0,
  });
  // The rejection only says that the connection closed. The error event has the cause.
  let cause: unknown;
  redis.on('error', (error) => (cause ??= error));
  const giveUp = (): void => redis.disconnect();
  signal?.addEventListener('abort', giveUp);
  redis.once('end', () => signal?.removeEventListener('abort', giveUp));
  await redis.connect().catch((error: unknown) => (cause ??= error));
  if (cause === undefined && !signal?.aborted) return redis;
  redis.disconnect();
  throw explainRedisError(cause, address.url);
}
