import { statSync } from 'node:fs';
import { opendir, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { tryOr } from '../contract/index.ts';
import { platform } from './current.ts';

const deviceOf = (path: string): number | null => tryOr(() => statSync(path).dev, null);

/** The mount point of the drive that holds `path`. Null if `path` cannot be read. */
export function driveOf(path: string): string | null {
  const device = deviceOf(path);
  if (device === null) return null;
  let folder = path;
  while (dirname(folder) !== folder && deviceOf(dirname(folder)) === device) folder = dirname(folder);
  return folder;
}

/** Whether a path exists, and is not the empty mount point of an absent drive. Rejects if it does not exist. */
export async function isPresent(path: string, wasMounted: boolean): Promise<boolean> {
  const found = await stat(path);
  if (!found.isDirectory() || dirname(path) === path || found.dev !== (await stat(dirname(path))).dev)
    return true;
  if (wasMounted) return false;
  if (!(await platform.isUsualMountPoint(path))) return true;
  const folder = await opendir(path);
  return (await folder.read().finally(() => folder.close())) !== null;
}
