import { createHash } from 'node:crypto';
import { realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

/** A short name for a socket that cannot be created at its own path. */
export function socketName(file: string): string {
  // Only the native call normalizes the case of a path, and two spellings of a folder must give one name.
  const real = join(realpathSync.native(dirname(file)), basename(file));
  return createHash('sha256').update(real).digest('hex').slice(0, 32);
}
