import { lstatSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { LullError } from '../../contract/index.ts';
import { socketName } from '../base/socket-name.ts';

const MAX_PATH_BYTES = 100;

export function fitsSocket(path: string): boolean {
  return Buffer.byteLength(path) <= MAX_PATH_BYTES;
}

/** A path in a private temporary folder, for a socket whose own path is too long. */
export function shortSocketPath(file: string): string {
  const name = socketName(file);
  // Not os.tmpdir(), which differs between a terminal and the desktop.
  const folder = `/tmp/lull-${process.getuid?.()}`;
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const { uid, mode } = lstatSync(folder);
  if (uid === process.getuid?.() && (mode & 0o077) === 0) return join(folder, name);
  const hint = 'Remove it, or use a shorter data folder.';
  throw new LullError('unavailable', `${folder} is not private to you.`, hint);
}
