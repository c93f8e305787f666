import { request as requestPlain, type IncomingMessage } from 'node:http';
import { request as requestSecure } from 'node:https';
import { isSafeMethod } from './response-outcome.ts';

const MAX_REDIRECTS = 10;

export interface OutgoingRequest {
  url: URL;
  method: string;
  headers: [string, string][];
  body: string | undefined;
}

/** Not `fetch`, which refuses ports such as 6000 and gives up after five minutes whatever the job's timeout. */
function send(
  { url, method, headers, body }: OutgoingRequest,
  signal: AbortSignal,
): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => {
    const outgoing = (url.protocol === 'https:' ? requestSecure : requestPlain)(url, {
      method,
      signal,
      agent: false,
    });
    outgoing.setHeader('User-Agent', 'Lull');
    for (const [name] of headers) outgoing.removeHeader(name);
    // Node writes a header one character to a byte.
    for (const [name, value] of headers) outgoing.appendHeader(name, Buffer.from(value).toString('latin1'));
    // By default, Node sends the body of a GET or DELETE with no length.
    if (body !== undefined) outgoing.setHeader('Content-Length', Buffer.byteLength(body));
    outgoing.once('response', resolve).on('error', reject);
    // After a response such as 101 Switching Protocols, this is the only event.
    outgoing.once('close', () => reject(new Error('the connection closed with no usable response')));
    outgoing.end(body === undefined ? undefined : Buffer.from(body));
  });
}

/** The next request, or null. A POST does not follow a 301 or 302: turned into a GET, as in a browser, it would seem to succeed. */
function redirected(
  request: OutgoingRequest,
  { statusCode = 0, headers }: IncomingMessage,
): OutgoingRequest | null {
  const url = headers.location ? URL.parse(headers.location, request.url.href) : null;
  if (!url || !/^https?:$/.test(url.protocol)) return null;
  const sameOrigin = url.origin === request.url.origin;
  // Headers and body may hold a token, which is for the origin that the user named.
  const next = { ...request, url, headers: sameOrigin ? request.headers : [] };
  const safe = isSafeMethod(request.method);
  if (statusCode === 303 || (safe && [301, 302, 307, 308].includes(statusCode))) {
    return { ...next, method: safe ? request.method : 'GET', body: undefined };
  }
  return sameOrigin && (statusCode === 307 || statusCode === 308) ? next : null;
}

/** Sends a request and follows its redirects. The caller reads the last response. */
export async function exchange(first: OutgoingRequest, signal: AbortSignal): Promise<IncomingMessage> {
  for (let request = first, hops = 0; ; hops += 1) {
    const response = await send(request, signal);
    const next = redirected(request, response);
    if (!next) return response;
    response.destroy();
    if (hops === MAX_REDIRECTS) throw new Error(`it was redirected more than ${MAX_REDIRECTS} times`);
    request = next;
  }
}
