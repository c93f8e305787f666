import type { IncomingMessage } from 'node:http';
import type { Socket } from 'node:net';
import { codeOf, LullError } from '../../contract/index.ts';
import { trustedAuthorities } from './authorities.ts';
import { hostOf, openSocket, portOf, startTls, type Dialling } from './connect.ts';
import { basicAuthorization } from './credentials.ts';
import { http } from './node-modules.ts';
import { chooseProxy, type NetworkVariables } from './proxy.ts';
import { redirected, type OutgoingRequest } from './redirect.ts';
import { MAX_HEAD_BYTES, withTidyHeads } from './tidy-head.ts';
import { tunnelThroughHttp, tunnelThroughSocks } from './tunnel.ts';

const MAX_REDIRECTS = 50;
const SOCKS_PORT = 1080;

export interface Network extends Dialling {
  variables: NetworkVariables;
  /** Called when a connection is open, and a request is about to be written to it. */
  onSending?: (() => void) | undefined;
}

/** The server answered, so it may have acted, and it would answer a second request in the same way. */
export class UnusableAnswer extends Error {}

/** Whether sending the request again cannot help. A `LullError` is a fault in the proxy's settings. */
export const isFinal = (error: unknown): boolean =>
  error instanceof UnusableAnswer || error instanceof LullError;

/** `relay` is the proxy, if the request is addressed to it and not sent through a tunnel. */
async function open(url: URL, network: Network): Promise<{ socket: Socket; relay: URL | null }> {
  const { signal, variables } = network;
  const secure = async (socket: Socket, to: URL): Promise<Socket> =>
    to.protocol === 'https:'
      ? startTls(
          socket,
          hostOf(to),
          await trustedAuthorities({ ...variables.login, ...variables.job }),
          signal,
        )
      : socket;
  const proxy = chooseProxy(url, variables);
  const first = proxy ?? url;
  const isSocks = first.protocol.startsWith('socks');
  const plain = await openSocket(hostOf(first), isSocks && !first.port ? SOCKS_PORT : portOf(first), network);
  try {
    const socket = await secure(plain, first);
    if (!proxy || (!isSocks && url.protocol === 'http:')) return { socket, relay: proxy };
    await (isSocks ? tunnelThroughSocks(socket, proxy, url) : tunnelThroughHttp(socket, proxy, url, signal));
    return { socket: await secure(socket, url), relay: null };
  } catch (error) {
    plain.destroy();
    throw error;
  }
}

/** Not `fetch`, which refuses ports such as 6000 and gives up after five minutes whatever the job's timeout. */
async function send(
  { url, method, headers, body }: OutgoingRequest,
  network: Network,
): Promise<IncomingMessage> {
  const { socket, relay } = await open(url, network);
  network.onSending?.();
  return new Promise<IncomingMessage>((resolve, reject) => {
    const outgoing = http().request({
      method,
      path: `${relay ? url.origin : ''}${url.pathname}${url.search}`,
      signal: network.signal,
      createConnection: () => withTidyHeads(socket),
      setHost: false,
      // The connection is not reused, so leniency can confuse no later request.
      insecureHTTPParser: true,
      maxHeaderSize: MAX_HEAD_BYTES,
    });
    let response: IncomingMessage | undefined;
    outgoing.once('response', (received) => resolve((response = received)));
    outgoing.on('error', (error) => {
      const isUnreadable = codeOf(error)?.startsWith('HPE_');
      const cause = isUnreadable
        ? new UnusableAnswer(`its answer is not valid HTTP (${codeOf(error)})`)
        : error;
      if (isUnreadable && !response?.complete) response?.destroy(cause);
      reject(cause);
    });
    outgoing.once('upgrade', () =>
      reject(new UnusableAnswer('it switched protocols, and gave no usable response')),
    );
    outgoing.once('close', () => reject(new Error('the connection closed with no usable response')));

    outgoing.maxHeadersCount = 0;
    const defaults: [string, string][] = [
      ['Host', url.host],
      ['User-Agent', 'Lull'],
      ['Accept', '*/*'],
      ...basicAuthorization('Authorization', url),
      ...(relay ? basicAuthorization('Proxy-Authorization', relay) : []),
    ];
    for (const [name, value] of defaults) outgoing.setHeader(name, value);
    for (const [name] of headers) outgoing.removeHeader(name);
    // Node writes a header one character to a byte.
    for (const [name, value] of headers) outgoing.appendHeader(name, Buffer.from(value).toString('latin1'));
    // By default, Node sends the body of a GET or DELETE with no length.
    if (body !== undefined) outgoing.setHeader('Content-Length', Buffer.byteLength(body));
    outgoing.end(body === undefined ? undefined : Buffer.from(body));
  }).catch((error: unknown) => {
    socket.destroy();
    throw error;
  });
}

/** Sends a request and follows its redirects. The caller reads the last response. */
export async function exchange(first: OutgoingRequest, network: Network): Promise<IncomingMessage> {
  for (let request = first, hops = 0; ; hops += 1) {
    // Each connection listens to the signal, and Node warns of more than ten listeners on one.
    const response = await send(request, { ...network, signal: AbortSignal.any([network.signal]) });
    const next = redirected(request, response);
    if (!next) return response;
    response.destroy();
    if (hops === MAX_REDIRECTS)
      throw new UnusableAnswer(`it was redirected more than ${MAX_REDIRECTS} times`);
    request = next;
  }
}
