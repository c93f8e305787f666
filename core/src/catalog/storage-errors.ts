import { basename, dirname } from 'node:path';
import { codeOf, LullError, messageOf } from '../contract/index.ts';
import { damagedCatalog } from './damage.ts';

const NO_ROOM = 'Free some space. Nothing that Lull accepted is lost, and work goes on once there is room.';
const NO_ACCESS = 'Check that it is a folder you own and can write to, or pick another with --home.';

const CAUSES: [codes: RegExp, cause: string, hint: string][] = [
  [/^(SQLITE_FULL|ENOSPC|EDQUOT)/, 'the disk is full', NO_ROOM],
  [/^SQLITE_IOERR/, 'the disk reported an error', 'Check that the disk is connected and has room.'],
  [/^(SQLITE_(READONLY|PERM)|EROFS|EACCES|EPERM)/, 'it cannot be written to', NO_ACCESS],
  [/^(SQLITE_CANTOPEN|ENOTDIR|EEXIST|ENOENT|ENAMETOOLONG)/, 'it cannot be opened', NO_ACCESS],
  [/^SQLITE_(BUSY|LOCKED)/, 'another program keeps it locked', 'Close that program and try again.'],
];

export function isDamage(error: unknown): boolean {
  return /^SQLITE_(CORRUPT|NOTADB)/.test(codeOf(error) ?? '');
}

/** Gives a fault of the disk its cause and fix. `path` is the data folder or a file in it. Any other error is returned as it is. */
export function explainStorageError(error: unknown, path: string): unknown {
  if (isDamage(error)) {
    const home = basename(path) === 'catalog.db' ? dirname(path) : path;
    return damagedCatalog(home, `is damaged (${messageOf(error)})`, error);
  }
  const [, cause, hint] = CAUSES.find(([codes]) => codes.test(codeOf(error) ?? '')) ?? [];
  if (!cause) return error;
  const detail = codeOf(error) ?? messageOf(error);
  return new LullError('unavailable', `Lull cannot use ${path}: ${cause} (${detail}).`, hint, {
    cause: error,
  });
}
