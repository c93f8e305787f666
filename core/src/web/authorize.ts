import type { IncomingMessage } from 'node:http';
import { isToken } from './token.ts';

// Any port is accepted, since an SSH tunnel may change it. Another name could be a site that resolves to this machine.
const LOOPBACK = /^(localhost|127\.0\.0\.1|\[::1\])(:\d{1,5})?$/;

/** `route` is the path after the token, without its first slash. Null where that slash is missing. */
type Authorization = { route: string | null } | { status: 401 | 403; reason: string };

export function authorize({ url = '', headers }: IncomingMessage, token: string): Authorization {
  const host = headers.host?.toLowerCase() ?? '';
  if (!LOOPBACK.test(host)) return { status: 403, reason: 'Use localhost or 127.0.0.1 in the address.' };
  if (headers.origin !== undefined && headers.origin !== `http://${host}`)
    return { status: 403, reason: 'Requests from other sites are refused.' };

  const [, ...segments] = url.replace(/\?.*/s, '').split('/');
  const [first = '', ...rest] = segments;
  if (isToken(first, token)) return { route: rest.length > 0 ? rest.join('/') : null };
  const bearer = /^Bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1] ?? '';
  if (isToken(bearer, token)) return { route: segments.join('/') };
  return { status: 401, reason: 'The token is missing or wrong. Use the whole address that was printed.' };
}
