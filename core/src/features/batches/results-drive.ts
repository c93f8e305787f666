import { dirname } from 'node:path';
import type { BatchSpec, JobSpec } from '../../contract/index.ts';
import { platform } from '../../platform/current.ts';
import { isPresent } from '../../platform/user-files/drives.ts';
import { unlessUnreadable } from '../../platform/user-files/hung-mounts.ts';
import { BRIEFLY } from '../../platform/user-files/user-files.ts';
import type { QueueContext } from '../../queue/context.ts';
import { isMountPoint, listMountPoints } from '../../tasks/mount-points.ts';
import { isInside } from '../../tasks/staging/result-path.ts';
import { resultsFolderOf } from './result-paths.ts';

export interface ResultsDrive {
  path: string;
  /** Lull has seen a drive there. Otherwise it is only a place where drives are usually mounted. */
  wasMounted: boolean;
}

/** The folders on the way to the results, deepest first, but not those that the batch's own folder is in. */
function listFolders(spec: BatchSpec): string[] {
  const folders: string[] = [];
  const holdsInput = (path: string): boolean => path === spec.folder || isInside(path, spec.folder);
  for (let at = resultsFolderOf(spec); at !== null && !holdsInput(at); at = dirname(at)) {
    if (dirname(at) === at) break;
    folders.push(at);
  }
  return folders;
}

/** Reads the disk, so that a drive that is there now stays guarded when it is away. */
export function rememberResultsDrive({ catalog }: QueueContext, spec: BatchSpec): void {
  listFolders(spec).find((folder) => isMountPoint(catalog, folder));
}

/** Where the drive of a batch's results is mounted, if that is not its folder's. It reads no path of the user's. */
export function findResultsDrive({ catalog }: QueueContext, spec: BatchSpec): ResultsDrive | undefined {
  const folders = listFolders(spec);
  if (folders.length === 0) return undefined;
  const known = listMountPoints(catalog);
  const seen = folders.find((folder) => known.includes(folder));
  const usual = folders.find((folder) => platform.isUsualMountPoint(folder));
  // /run is a mount too, and says nothing of a drive in /run/media that Lull has not seen yet.
  if (
    seen !== undefined &&
    (usual === undefined || usual.length <= seen.length || platform.isUsualMountPoint(seen))
  )
    return { path: seen, wasMounted: true };
  return usual === undefined ? undefined : { path: usual, wasMounted: false };
}

/** A job would otherwise make its result's folders in the bare mount point of a drive that is away. */
export function needingDrive(job: JobSpec, drive: ResultsDrive | undefined): JobSpec {
  return drive ? { ...job, needs: [...(job.needs ?? []), `path:${drive.path}`] } : job;
}

/** Needs come before hooks. The need stays, since a hook that does something else would leave the mount point bare. */
export function warnAboutResultsDrive(context: QueueContext, spec: BatchSpec): string[] {
  const drive = spec.job.before === undefined ? undefined : findResultsDrive(context, spec);
  if (!drive) return [];
  return [
    `Each job waits for the results' drive at ${drive.path}, and only then runs its "before" hook. If that hook is what mounts the drive, no job will start: mount it before the pass instead.`,
  ];
}

/** Rejects if the drive does not answer. */
export async function isAway({ path, wasMounted }: ResultsDrive): Promise<boolean> {
  const look = async (): Promise<boolean> => isPresent(path, wasMounted, BRIEFLY);
  return !(await unlessUnreadable(look()));
}
