import { closeSync, fsyncSync, openSync, readFileSync } from 'node:fs';
import { tryOr } from '../../contract/index.ts';

const USUAL_MOUNT_POINTS = /^\/(mnt|Volumes|(run\/)?media(\/[^/]+)?)\/[^/]+$/;

export function isUsualMountPoint(folder: string): boolean {
  if (USUAL_MOUNT_POINTS.test(folder)) return true;
  const lines = tryOr(() => readFileSync('/etc/fstab', 'utf8'), '').split('\n');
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
