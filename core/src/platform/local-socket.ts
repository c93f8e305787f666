import { createHash } from 'node:crypto';
import { closeSync, lstatSync, mkdirSync, openSync, realpathSync, rmSync } from 'node:fs';
import { connect, createServer, type Server, type Socket } from 'node:net';
import { basename, dirname, join } from 'node:path';
import { codeOf, LullError } from '../contract/base/errors.ts';

const MAX_PATH_BYTES = 100;

interface Address {
  path: string;
  release: () => void;
}

function privateFolder(): string {
  // Not os.tmpdir(), which differs between a terminal and the desktop.
  const folder = `/tmp/lull-${process.getuid?.()}`;
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const { uid, mode } = lstatSync(folder);
  if (uid === process.getuid?.() && (mode & 0o077) === 0) return folder;
  throw new LullError(
    'unavailable',
    `${folder} is not private to you.`,
    'Remove it, or use a shorter data folder.',
  );
}

/** A socket's path is limited to about 100 bytes, and a data folder's is not. */
function toAddress(file: string): Address {
  const release = (): void => {};
  if (process.platform !== 'win32' && Buffer.byteLength(file) <= MAX_PATH_BYTES)
    return { path: file, release };
  if (process.platform === 'linux') {
    const folder = openSync(dirname(file), 'r');
    return { path: `/proc/self/fd/${folder}/${basename(file)}`, release: () => closeSync(folder) };
  }
  // Only the native call settles the case of a path, and two spellings of a folder must give one address.
  const real = join(realpathSync.native(dirname(file)), basename(file));
  const name = createHash('sha256').update(real).digest('hex').slice(0, 32);
  return {
    path: process.platform === 'win32' ? `\\\\.\\pipe\\lull-${name}` : join(privateFolder(), name),
    release,
  };
}

/** Listens at `file`. The caller must be the only one entitled to it, as a stale socket there is removed. */
export function listenAt(file: string, onConnection: (socket: Socket) => void): Promise<Server> {
  return new Promise((resolve, reject) => {
    const { path, release } = toAddress(file);
    if (process.platform !== 'win32') rmSync(path, { force: true });
    const server = createServer(onConnection);
    server.once('close', release).on('error', reject);
    server.listen(path, () => resolve(server));
  });
}

/** Null when nobody listens there. */
export async function connectTo(file: string): Promise<Socket | null> {
  let address: Address | undefined;
  try {
    const { path } = (address = toAddress(file));
    return await new Promise<Socket>((resolve, reject) => {
      const socket = connect(path, () => resolve(socket)).once('error', reject);
    });
  } catch (error) {
    if (['ENOENT', 'ENOTDIR', 'ECONNREFUSED', 'ECONNRESET', 'EAGAIN'].includes(codeOf(error) ?? ''))
      return null;
    throw error;
  } finally {
    address?.release();
  }
}
