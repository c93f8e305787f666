import { statSync } from 'node:fs';
import { opendir, readFile, stat } from 'node:fs/promises';
import { dirname } from 'node:path';

const USUAL_PLACES = /^\/(mnt|Volumes|(run\/)?media(\/[^/]+)?)\/[^/]+$/;

function deviceOf(path: string): number | null {
  try {
    return statSync(path).dev;
  } catch {
    return null;
  }
}

/** The folder at which the drive that holds `path` is mounted. Null when `path` cannot be seen. */
export function driveOf(path: string): string | null {
  const device = deviceOf(path);
  if (device === null) return null;
  let folder = path;
  while (dirname(folder) !== folder && deviceOf(dirname(folder)) === device) folder = dirname(folder);
  return folder;
}

async function isInFstab(path: string): Promise<boolean> {
  const lines = (await readFile('/etc/fstab', 'utf8').catch(() => '')).split('\n');
  return lines.some(
    (line) => /^\s*[^#\s]\S*\s+(\S+?)\/?\s/.exec(line)?.[1]?.replaceAll('\\040', ' ') === path,
  );
}

/** Whether a path exists, and is not the bare mount point of a drive that is absent. Rejects if it does not exist. */
export async function isPresent(path: string, wasMounted: boolean): Promise<boolean> {
  const found = await stat(path);
  if (!found.isDirectory() || dirname(path) === path || found.dev !== (await stat(dirname(path))).dev)
    return true;
  if (wasMounted) return false;
  if (!USUAL_PLACES.test(path) && !(await isInFstab(path))) return true;
  const folder = await opendir(path);
  return (await folder.read().finally(() => folder.close())) !== null;
}
