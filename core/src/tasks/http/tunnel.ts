import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { isIPv4, type Socket } from 'node:net';
import { LullError } from '../../contract/index.ts';
import { hostOf, portOf } from './connect.ts';
import { http } from './node-modules.ts';
import { basicAuthorization, credentialsOf } from './credentials.ts';

const SOCKS = { version: 5, noLogin: 0, login: 2, connect: 1, ipv4: 1, name: 3, ipv6: 4 };

const refusedLogin = (): LullError =>
  new LullError(
    'invalid',
    'The proxy wants another user name or password.',
    "Put them in the proxy's address.",
  );

/** Asks an HTTP proxy to connect the socket to the address's host. */
export async function tunnelThroughHttp(
  socket: Socket,
  proxy: URL,
  url: URL,
  signal: AbortSignal,
): Promise<void> {
  const path = `${url.hostname}:${portOf(url)}`;
  const headers = Object.fromEntries([
    ['Host', path],
    ['Connection', 'keep-alive'],
    ...basicAuthorization('Proxy-Authorization', proxy),
  ]);
  const options = { method: 'CONNECT', path, headers, insecureHTTPParser: true };
  const asking = http()
    .request({ ...options, createConnection: () => socket })
    .end();
  const [{ statusCode = 0 }] = (await once(asking, 'connect', { signal })) as [IncomingMessage];
  if (statusCode === 407) throw refusedLogin();
  if (statusCode >= 300) throw new Error(`the proxy answered HTTP ${statusCode}`);
}

/** Asks a SOCKS5 proxy to connect the socket to the address's host. The proxy looks the name up. */
export async function tunnelThroughSocks(socket: Socket, proxy: URL, url: URL): Promise<void> {
  async function read(length: number): Promise<Buffer> {
    for (;;) {
      const bytes = socket.read(length) as Buffer | null;
      if (bytes?.length === length) return bytes;
      if (bytes || socket.destroyed) throw new Error('the proxy closed the connection');
      await new Promise<void>((resolve) => {
        const wake = (): void => (socket.off('readable', wake).off('close', wake), resolve());
        socket.on('readable', wake).on('close', wake);
      });
    }
  }
  const ask = (bytes: number[], length: number): Promise<Buffer> => (
    socket.write(Buffer.from(bytes)),
    read(length)
  );
  const sized = (bytes: Buffer | number[]): number[] => [bytes.length, ...bytes];

  const credentials = credentialsOf(proxy);
  const methods = credentials ? [SOCKS.noLogin, SOCKS.login] : [SOCKS.noLogin];
  const [, method] = await ask([SOCKS.version, ...sized(methods)], 2);
  if (method === SOCKS.login && credentials) {
    const [, status] = await ask([1, ...credentials.flatMap(sized)], 2);
    if (status !== 0) throw refusedLogin();
  } else if (method !== SOCKS.noLogin) throw refusedLogin();

  const [host, port] = [hostOf(url), portOf(url)];
  const target = isIPv4(host)
    ? [SOCKS.ipv4, ...host.split('.').map(Number)]
    : [SOCKS.name, ...sized(Buffer.from(host))];
  const [, reply, , type, first = 0] = await ask(
    [SOCKS.version, SOCKS.connect, 0, ...target, port >> 8, port & 255],
    5,
  );
  if (reply !== 0) throw new Error(`the proxy could not connect (SOCKS reply ${reply})`);
  // The reply ends with an address, of which one byte has been read, and a port.
  await read((type === SOCKS.ipv4 ? 3 : type === SOCKS.ipv6 ? 15 : first) + 2);
}
