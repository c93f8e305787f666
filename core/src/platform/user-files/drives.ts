import { existsSync, opendirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { tryOr } from '../../contract/index.ts';
import { platform } from '../current.ts';
import { unlessUnreadable } from './hung-mounts.ts';
import { mountThatCanHang, readFolder, statMount, statPath, type Patience } from './user-files.ts';
import { findMountSync, pathAt, startOf } from './walk.ts';

/** What tells one drive from another: its mount if that can hang, and otherwise its device. */
function driveIdOf(path: string): string | number | undefined {
  const mountAt = platform.readMounts();
  const entry = findMountSync(startOf(path), true, mountAt);
  if (!entry) return tryOr(() => statSync(path).dev, undefined);
  for (let folder = pathAt(entry); folder.length > entry.folder.length; folder = dirname(folder)) {
    const inner = mountAt(folder);
    if (inner !== undefined) return inner;
  }
  return entry.id;
}

/**
 * The mount point of the drive that holds `path`. Null if `path` cannot be read. It never touches a mount that can
 * hang, so on one it neither follows links nor knows whether the path exists.
 */
export function driveOf(path: string): string | null {
  const id = driveIdOf(path);
  if (id === undefined) return null;
  let folder = path;
  while (dirname(folder) !== folder && driveIdOf(dirname(folder)) === id) folder = dirname(folder);
  return folder;
}

/** Whether a drive is mounted at exactly this path. It never touches a mount that can hang. */
export function isMountedAt(path: string): boolean {
  const id = driveIdOf(path);
  return id !== undefined && (dirname(path) === path || driveIdOf(dirname(path)) !== id);
}

/** A file of this name says that a former mount point is now an ordinary folder. */
export const NO_DRIVE_MARK = '.lull-no-drive';

function isPresentLocally(path: string, wasMounted: boolean): boolean {
  const found = statSync(path, { throwIfNoEntry: false });
  if (!found) return false;
  if (!found.isDirectory() || dirname(path) === path || found.dev !== statSync(dirname(path)).dev)
    return true;
  if (wasMounted) return existsSync(join(path, NO_DRIVE_MARK));
  if (!platform.isUsualMountPoint(path)) return true;
  const folder = opendirSync(path);
  try {
    return folder.readSync() !== null;
  } finally {
    folder.closeSync();
  }
}

async function isPresentOnMount(path: string, wasMounted: boolean, patience?: Patience): Promise<boolean> {
  // A cache can answer a stat for a share that hangs, and an automount point has one even when its drive is absent.
  await statMount(path, patience);
  const found = await statPath(path, patience);
  if (found.type !== 'folder' || dirname(path) === path) return true;
  if (found.dev !== (await statPath(dirname(path), patience)).dev) return true;
  if (wasMounted) return (await unlessUnreadable(statPath(join(path, NO_DRIVE_MARK), patience))) !== null;
  if (!platform.isUsualMountPoint(path)) return true;
  for await (const _entry of readFolder(path, patience)) return true;
  return false;
}

/**
 * Whether a path exists, and is not the empty mount point of an absent drive. It may fail as `stat` does. A local
 * path is answered at once, so that a job's need can be checked in the step that claims the job.
 */
export function isPresent(
  path: string,
  wasMounted: boolean,
  patience?: Patience,
): boolean | Promise<boolean> {
  return mountThatCanHang(path) === null
    ? isPresentLocally(path, wasMounted)
    : isPresentOnMount(path, wasMounted, patience);
}
