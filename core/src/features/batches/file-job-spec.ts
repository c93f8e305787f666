import type { BatchSpec, JobSpec } from '../../contract/index.ts';

/** These follow a pass, and not each of its files. */
const PASS_OPTIONS: readonly string[] = ['onSuccess', 'onFailure', 'ping'];

/** What the hooks and pings of a pass go by. */
export function passJobSpec({ folder, job }: BatchSpec): JobSpec {
  return { ...job, cwd: job.cwd ?? folder };
}

/** A request that writes no result does not touch its folder. */
export const usesFolder = ({ job }: BatchSpec): boolean => job.http === undefined || job.out !== undefined;

/** What each file of a batch runs. */
export function fileJobSpec(spec: BatchSpec): JobSpec {
  const ofFile = Object.entries(passJobSpec(spec)).filter(([field]) => !PASS_OPTIONS.includes(field));
  if (!usesFolder(spec)) return Object.fromEntries(ofFile);
  // If its drive is unplugged, a batch must wait instead of failing every file.
  return { ...Object.fromEntries(ofFile), needs: [`path:${spec.folder}`, ...(spec.job.needs ?? [])] };
}
