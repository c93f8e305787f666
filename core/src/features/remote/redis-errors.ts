import { codeOf, LullError, messageOf } from '../../contract/index.ts';

const FAULTS: [RegExp, string, string][] = [
  [
    /NOAUTH/,
    'requires a password',
    'Give it in the address, as redis://:PASSWORD@HOST, or in LULL_REMOTE_PASSWORD.',
  ],
  [
    /WRONGPASS|invalid password/,
    'has refused the user or the password',
    'Give the right one in the address.',
  ],
  [/DENIED/, 'is in protected mode, and refuses connections from other machines', 'Give Redis a password.'],
  [
    /NOPERM/,
    'does not give this user the permissions that Lull needs',
    'Allow the keys lull:* and every command except the admin ones.',
  ],
  [/DB index/, 'has no database of that number', 'Leave the number out.'],
  [
    /CERT|SELF_SIGNED|UNABLE_TO_(VERIFY|GET)/,
    'has a certificate that is not trusted, or is for another name',
    'If you have your own certificate authority, put the path of its certificate in NODE_EXTRA_CA_CERTS.',
  ],
];

/** The code is `invalid` if retrying will not help. */
export function explainRedisError(error: unknown, url: string): LullError {
  if (error instanceof LullError) return error;
  const text = `${codeOf(error) ?? ''} ${messageOf(error)}`;
  const [, what, fix] = FAULTS.find(([pattern]) => pattern.test(text)) ?? [];
  if (what) return new LullError('invalid', `Redis at ${url} ${what}.`, fix);
  if (/\bOOM\b/.test(text))
    return new LullError(
      'unavailable',
      `Redis at ${url} is out of memory.`,
      'Raise its maxmemory, or pause the queue and lower the number of jobs that it hands over ahead.',
    );
  const refusal = /\b(READONLY|MISCONF|NOREPLICAS)\b/.exec(text)?.[1];
  if (refusal)
    return new LullError(
      'unavailable',
      `Redis at ${url} refuses writes (${refusal}).`,
      'Check that it is not a replica, and that its disk has room.',
    );
  // A Redis error may quote its command, and the first command contains the password.
  const cause = (codeOf(error) ?? messageOf(error)).replace(/[,'][^]*|\.$/, '');
  const hint = 'Check that it runs, that this machine can reach it, and whether it expects rediss://.';
  return new LullError('unavailable', `Redis at ${url} cannot be reached (${cause}).`, hint);
}

/** The system's code, such as `ECONNRESET`, or the first word of Redis's reply, such as `OOM`. */
export function redisErrorCode(error: unknown): string {
  return codeOf(error) ?? messageOf(error).replace(/\s.*/s, '');
}
