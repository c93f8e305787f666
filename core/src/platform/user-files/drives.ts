import { statSync } from 'node:fs';
import { dirname } from 'node:path';
import { tryOr } from '../../contract/index.ts';
import { platform } from '../current.ts';
import { unlessUnreadable } from './hung-mounts.ts';
import { readFolder, statPath, type Patience } from './user-files.ts';

const deviceOfSync = (path: string): number | null => tryOr(() => statSync(path).dev, null);

export function driveOfSync(path: string): string | null {
  const device = deviceOfSync(path);
  if (device === null) return null;
  let folder = path;
  while (dirname(folder) !== folder && deviceOfSync(dirname(folder)) === device) folder = dirname(folder);
  return folder;
}

/** The mount point of the drive that holds `path`. Null if `path` cannot be read. Rejects if its mount hangs. */
export async function driveOf(path: string, patience?: Patience): Promise<string | null> {
  const deviceOf = async (each: string): Promise<number | undefined> =>
    (await unlessUnreadable(statPath(each, patience)))?.dev;
  const device = await deviceOf(path);
  if (device === undefined) return null;
  let folder = path;
  while (dirname(folder) !== folder && (await deviceOf(dirname(folder))) === device) folder = dirname(folder);
  return folder;
}

/** Whether a path exists, and is not the empty mount point of an absent drive. Rejects if it does not exist. */
export async function isPresent(path: string, wasMounted: boolean, patience?: Patience): Promise<boolean> {
  const found = await statPath(path, patience);
  if (found.type !== 'folder' || dirname(path) === path) return true;
  if (found.dev !== (await statPath(dirname(path), patience)).dev) return true;
  if (wasMounted) return false;
  if (!(await platform.isUsualMountPoint(path))) return true;
  for await (const _entry of readFolder(path, patience)) return true;
  return false;
}
