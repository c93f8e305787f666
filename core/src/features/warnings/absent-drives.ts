import { join } from 'node:path';
import { isMountedAt, isPresent, NO_DRIVE_MARK } from '../../platform/user-files/drives.ts';
import { isMountPoint } from '../../tasks/mount-points.ts';
import type { MachineCheck } from './check.ts';
import { needsOf } from './needs-of.ts';

const exists = async (path: string): Promise<boolean> => {
  try {
    return await isPresent(path, false);
  } catch {
    return false;
  }
};

/** A job that waits for a folder which is plainly there needs an explanation, and a way out if the drive is retired. */
export const absentDrives: MachineCheck = async (spec, _words, { catalog }) => {
  const warnings: string[] = [];
  for (const need of needsOf(spec)) {
    if (
      (need.type !== 'path' && need.type !== 'free') ||
      !isMountPoint(catalog, need.path) ||
      isMountedAt(need.path)
    )
      continue;
    const mark = join(need.path, NO_DRIVE_MARK);
    if (await exists(mark)) continue;
    warnings.push(
      `The drive that was mounted at ${need.path} is away, so the job will wait for it. If that is now an ordinary folder, create the file ${mark}.`,
    );
  }
  return warnings;
};
