import { accessSync, constants, existsSync, statfsSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { codeOf, LullError, messageOf } from '../contract/index.ts';
import { damagedCatalog } from './damage.ts';

const NO_ROOM = 'Free some space. Nothing that Lull accepted is lost, and work resumes once there is room.';
const NO_ACCESS =
  'Check that you own the data folder and its files and can write to them, or pick another with --home.';

// With less free space than this, SQLite cannot open a catalog.
const MIN_FREE_BYTES = 64 * 1024;

const CAUSES: [codes: RegExp, cause: string, hint: string][] = [
  [/^(SQLITE_FULL|ENOSPC|EDQUOT)/, 'the disk is full', NO_ROOM],
  [/^EROFS/, 'the disk is read-only', 'Mount it for writing, or pick another data folder with --home.'],
  [/^SQLITE_IOERR/, 'the disk reported an error', 'Check that the disk is connected and has room.'],
  [/^(SQLITE_(READONLY|PERM)|EACCES|EPERM)/, 'it cannot be written to', NO_ACCESS],
  [/^(SQLITE_CANTOPEN|ENOTDIR|EEXIST|ENOENT|ENAMETOOLONG)/, 'it cannot be opened', NO_ACCESS],
  [/^SQLITE_(BUSY|LOCKED)/, 'another program keeps it locked', 'Close that program and try again.'],
];

export function isDamage(error: unknown): boolean {
  return /^SQLITE_(CORRUPT|NOTADB)/.test(codeOf(error) ?? '');
}

/**
 * SQLite gives only vague codes for a disk that is read-only or too full to open a catalog, so this checks the disk.
 */
function refineErrorCode(code: string, path: string): string {
  if (!/^(SQLITE_(IOERR|CANTOPEN|READONLY)|ENOENT)/.test(code)) return code;
  let nearest = path;
  while (!existsSync(nearest) && nearest !== dirname(nearest)) nearest = dirname(nearest);
  try {
    accessSync(nearest, constants.W_OK);
    const { blocks, bavail, bsize, files, ffree } = statfsSync(nearest);
    const isFull = (blocks > 0 && bavail * bsize < MIN_FREE_BYTES) || (files > 0 && ffree === 0);
    return isFull ? 'ENOSPC' : code;
  } catch (error) {
    return codeOf(error) === 'EROFS' ? 'EROFS' : code;
  }
}

/**
 * Turns a storage error into a `LullError` with its cause and fix, and returns any other error unchanged. `path` is the
 * data folder or a file in it.
 */
export function explainStorageError(error: unknown, path: string): unknown {
  if (isDamage(error)) {
    const home = basename(path) === 'catalog.db' ? dirname(path) : path;
    return damagedCatalog(home, `is damaged (${messageOf(error)})`, error);
  }
  const code = refineErrorCode(codeOf(error) ?? '', path);
  const [, cause, hint] = CAUSES.find(([codes]) => codes.test(code)) ?? [];
  if (!cause) return error;
  const detail = codeOf(error) ?? messageOf(error);
  return new LullError('unavailable', `Lull cannot use ${path}: ${cause} (${detail}).`, hint, {
    cause: error,
  });
}
