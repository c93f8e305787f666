import { isIP } from 'node:net';
import { Redis, type RedisOptions } from 'ioredis';
import { codeOf, LullError, messageOf, SECOND, type RemoteAddress } from '../../contract/index.ts';

const ANSWER_WITHIN_MS = 15 * SECOND;

export function redisOptions({ url, password }: RemoteAddress): RedisOptions {
  const { protocol, hostname, port, username, pathname } = new URL(url);
  const host = hostname.replace(/^\[(.*)\]$/, '$1');
  return {
    host,
    port: Number(port || 6379),
    db: Number(pathname.slice(1)),
    username: decodeURIComponent(username) || undefined,
    password: password ?? undefined,
    // Node sends no server name unless told to, and a host that serves many needs it.
    tls: protocol === 'rediss:' ? { servername: isIP(host) ? undefined : host } : undefined,
    keepAlive: 10 * SECOND,
  };
}

const FAULTS: [RegExp, string, string][] = [
  [
    /NOAUTH/,
    'asks for a password',
    'Give it in the address, as redis://:PASSWORD@HOST, or in LULL_REMOTE_PASSWORD.',
  ],
  [
    /WRONGPASS|invalid password/,
    'has refused the user or the password',
    'Give the right one in the address.',
  ],
  [/DENIED/, 'is in protected mode, and takes no connection from another machine', 'Give Redis a password.'],
  [
    /NOPERM/,
    'does not let this user do all that Lull needs',
    'Allow it the keys lull:* and all but the admin commands.',
  ],
  [/DB index/, 'has no database of that number', 'Leave the number out.'],
  [
    /CERT|SELF_SIGNED|UNABLE_TO_(VERIFY|GET)/,
    'has a certificate that is not trusted, or is for another name',
    'For an authority of your own, name its certificate in NODE_EXTRA_CA_CERTS.',
  ],
];

/** `invalid` when waiting will not help. */
export function explainRedisError(error: unknown, url: string): LullError {
  if (error instanceof LullError) return error;
  const text = `${codeOf(error) ?? ''} ${messageOf(error)}`;
  const [, what, fix] = FAULTS.find(([pattern]) => pattern.test(text)) ?? [];
  if (what) return new LullError('invalid', `Redis at ${url} ${what}.`, fix);
  if (/\bOOM\b/.test(text))
    return new LullError(
      'unavailable',
      `Redis at ${url} is out of memory.`,
      'Raise its maxmemory, or pause the queue and lower --ahead.',
    );
  const refusal = /\b(READONLY|MISCONF|NOREPLICAS)\b/.exec(text)?.[1];
  if (refusal)
    return new LullError(
      'unavailable',
      `Redis at ${url} refuses writes (${refusal}).`,
      'Check that it is not a replica, and that its disk has room.',
    );
  // An error of Redis may quote its command, and the first command holds the password.
  const cause = (codeOf(error) ?? messageOf(error)).replace(/[,'][^]*|\.$/, '');
  const hint = 'Check that it runs, that this machine can reach it, and whether it expects rediss://.';
  return new LullError('unavailable', `Redis at ${url} cannot be reached (${cause}).`, hint);
}

/** A connection that fails at once and for good, so that its user always knows where it stands. */
export async function connect(address: RemoteAddress, signal?: AbortSignal): Promise<Redis> {
  const redis = new Redis({
    ...redisOptions(address),
    lazyConnect: true,
    enableOfflineQueue: false,
    retryStrategy: null,
    commandTimeout: ANSWER_WITHIN_MS,
    disconnectTimeout: 0,
  });
  // The promise only says that the connection is closed. The event says why.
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
