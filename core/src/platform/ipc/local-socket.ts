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
    const { path } = (address = platform.socketAddress(file));
    return await new Promise<Socket>((resolve, reject) => {
      const socket = connect(path, () => resolve(socket)).once('error', reject);
    });
  } catch (error) {
    if (['ENOENT', 'ENOTDIR', 'ECONNREFUSED', 'ECONNRESET', 'EAGAIN'].includes(codeOf(error) ?? ''))
      return null;
    throw error;
  } finally {
    address?.release?.();
  }
}
