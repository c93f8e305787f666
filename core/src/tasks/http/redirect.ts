import type { IncomingMessage } from 'node:http';
import { isSafeMethod } from './response-outcome.ts';

export interface OutgoingRequest {
  url: URL;
  method: string;
  headers: [string, string][];
  body: string | undefined;
}

/** Any other header may hold a token, which is for the origin that the user named. */
const HARMLESS_HEADER =
  /^(accept(-(charset|encoding|language))?|cache-control|content-type|range|user-agent)$/i;

function isSameSite(from: URL, to: URL): boolean {
  const isUpgrade = to.protocol === 'https:' && to.host === from.host && from.port === '';
  return to.origin === from.origin || isUpgrade;
}

/** The next request, or null. A POST does not follow a 301 or 302: turned into a GET, as in a browser, it would seem to succeed. */
export function redirected(
  request: OutgoingRequest,
  { statusCode = 0, headers: { location } }: Pick<IncomingMessage, 'statusCode' | 'headers'>,
): OutgoingRequest | null {
  // Node reads a header one byte to a character.
  const escaped = location?.replace(
    /[\x80-\xff]/g,
    (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`,
  );
  const url = escaped ? URL.parse(escaped, request.url.href) : null;
  if (!url || !/^https?:$/.test(url.protocol)) return null;
  const keepsAll = isSameSite(request.url, url);
  if (keepsAll && !url.username && !url.password)
    [url.username, url.password] = [request.url.username, request.url.password];
  const headers = request.headers.filter(([name]) => keepsAll || HARMLESS_HEADER.test(name));
  const safe = isSafeMethod(request.method);
  if (statusCode === 303 || (safe && [300, 301, 302, 307, 308].includes(statusCode)))
    return { url, headers, method: safe ? request.method : 'GET', body: undefined };
  const losesEncryption = request.url.protocol === 'https:' && url.protocol === 'http:';
  return (statusCode === 307 || statusCode === 308) && !losesEncryption ? { ...request, url, headers } : null;
}
