import { once } from 'node:events';
import { connect, createServer, type Server, type Socket } from 'node:net';
import { codeOf } from '../../contract/index.ts';
import type { SocketAddress } from '../base/platform.ts';
import { platform } from '../current.ts';

/** Listens at `file`. It removes any socket that is there, so the caller must have sole use of the path. */
export function listenAt(file: string, onConnection: (socket: Socket) => void): Promise<Server> {
  return new Promise((resolve, reject) => {
    const { path, release } = platform.socketAddress(file);
    platform.removeStaleSocket(path);
    const server = createServer(onConnection);
    server.once('close', () => release?.()).on('error', reject);
    server.listen(path, () => resolve(server));
  });
}

/** Null if no process is listening there. */
export async function connectTo(file: string): Promise<Socket | null> {
  let address: SocketAddress | undefined;
  try {
    address = platform.socketAddress(file);
    const socket = connect(address.path);
    await once(socket, 'connect');
    return socket;
  } catch (error) {
    if (['ENOENT', 'ENOTDIR', 'ECONNREFUSED', 'ECONNRESET', 'EAGAIN'].includes(codeOf(error) ?? ''))
      return null;
    throw error;
  } finally {
    address?.release?.();
  }
}
