import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, resolve } from 'node:path';
import { LullError } from '../contract/index.ts';

export function expandHome(path: string): string {
  return path.replace(/^~(?=$|[\\/])/, () => homedir());
}

function requireFull(what: string, given: string): string {
  const path = expandHome(given);
  if (isAbsolute(path)) return resolve(path);
  throw new LullError('invalid', `The ${what} "${given}" is not a full path.`, 'Start it with / or ~.');
}

export function resolveFile(given: string): string {
  return requireFull('file', given);
}

export function resolveFolder(given = '~'): string {
  const folder = requireFull('folder', given);
  // A folder that is missing now may be there when the job runs, but a file will not turn into one.
  if (statSync(folder, { throwIfNoEntry: false })?.isDirectory() === false) {
    throw new LullError('invalid', `${folder} is a file, not a folder.`, 'Give the path of a folder.');
  }
  return folder;
}
