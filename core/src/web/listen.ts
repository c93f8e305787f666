import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { codeOf, LullError, messageOf } from '../contract/index.ts';

export const DEFAULT_PORT = 5855;

async function bind(server: Server, port: number): Promise<number> {
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return (server.address() as AddressInfo).port;
}

/** Listens on loopback, and returns the port. If none is given, it tries the default and then any free one. */
export async function listen(server: Server, port: number | undefined): Promise<number> {
  try {
    return await bind(server, port ?? DEFAULT_PORT);
  } catch (error) {
    const code = codeOf(error);
    const hint = 'Give another port, or 0 for any that is free.';
    if (code === 'EADDRINUSE' && port === undefined) return listen(server, 0);
    if (code === 'EADDRINUSE') throw new LullError('conflict', `Port ${port} is already in use.`, hint);
    if (code === 'EACCES') throw new LullError('invalid', `This user may not listen on port ${port}.`, hint);
    if (code === 'ERR_SOCKET_BAD_PORT')
      throw new LullError('invalid', `${port} is not a port.`, 'Give a whole number from 0 to 65535.');
    throw new LullError('unavailable', `The web console cannot listen on 127.0.0.1: ${messageOf(error)}.`);
  }
}
