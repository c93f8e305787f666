import { closeSync, fsyncSync, openSync } from 'node:fs';
import { readFile } from 'node:fs/promises';

const USUAL_MOUNT_POINTS = /^\/(mnt|Volumes|(run\/)?media(\/[^/]+)?)\/[^/]+$/;

export async function isUsualMountPoint(folder: string): Promise<boolean> {
  if (USUAL_MOUNT_POINTS.test(folder)) return true;
  const lines = (await readFile('/etc/fstab', 'utf8').catch(() => '')).split('\n');
  return lines.some(
    (line) => /^\s*[^#\s]\S*\s+(\S+?)\/?\s/.exec(line)?.[1]?.replaceAll('\\040', ' ') === folder,
  );
}

export function flushFolder(folder: string): void {
  const fd = openSync(folder, 'r');
  try {
    fsyncSync(fd);
  } catch {
    // Some network drives cannot flush a folder.
  } finally {
    closeSync(fd);
  }
}
