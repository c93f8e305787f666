import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { connect, isIP, type Socket } from 'node:net';
import type { SecureContext } from 'node:tls';
import type { Clock } from '../../timers/clock.ts';
import { tls } from './node-modules.ts';

const HEAD_START_MS = 250;

export interface Dialling {
  clock: Clock;
  /** Destroys the connection, at any stage. */
  signal: AbortSignal;
}

/** The host as a socket takes it: an IPv6 address has no brackets. */
export const hostOf = (url: URL): string => url.hostname.replace(/^\[|\]$/g, '');

export const portOf = (url: URL): number => Number(url.port || (url.protocol === 'https:' ? 443 : 80));

/**
 * The first socket to connect. Each gets a head start on the next, and keeps trying after it. Node's own selection
 * drops an attempt after 250 ms, so on a slow link it never reaches a host whose last address is unreachable.
 */
export function firstToConnect(dials: (() => Socket)[], clock: Clock): Promise<Socket> {
  return new Promise((resolve, reject) => {
    const waiting = [...dials];
    const trying = new Set<Socket>();
    let firstError: Error | undefined;
    let cancelHeadStart = (): void => {};
    function dialNext(): void {
      cancelHeadStart();
      const socket = waiting.shift()?.();
      if (!socket) return trying.size === 0 ? reject(firstError) : undefined;
      trying.add(socket);
      cancelHeadStart = clock.after(HEAD_START_MS, dialNext);
      socket.on('error', (error) => {
        firstError ??= error;
        if (trying.delete(socket)) dialNext();
      });
      socket.once('connect', () => {
        cancelHeadStart();
        for (const other of trying) if (other !== socket) other.destroy();
        trying.clear();
        resolve(socket);
      });
    }
    dialNext();
  });
}

async function addressesOf(host: string, signal: AbortSignal): Promise<string[]> {
  if (isIP(host)) return [host];
  signal.throwIfAborted();
  // A look-up cannot be cancelled, and must not outlast the timeout.
  const aborted = once(signal, 'abort').then(() => []);
  const name = host.endsWith('.localhost') ? 'localhost' : host;
  const found = await Promise.race([lookup(name, { all: true }), aborted]);
  signal.throwIfAborted();
  return found.map(({ address }) => address);
}

export async function openSocket(host: string, port: number, { clock, signal }: Dialling): Promise<Socket> {
  const addresses = await addressesOf(host, signal);
  return firstToConnect(
    addresses.map((address) => () => connect({ host: address, port, signal, noDelay: true })),
    clock,
  );
}

export async function startTls(
  socket: Socket,
  host: string,
  secureContext: SecureContext,
  signal: AbortSignal,
): Promise<Socket> {
  const secure = tls().connect({ socket, host, servername: isIP(host) ? undefined : host, secureContext });
  // An error between the handshake and the request would otherwise be uncaught.
  secure.on('error', () => {});
  await once(secure, 'secureConnect', { signal });
  return secure;
}
