import type { BatchSpec, JobSpec } from '../../contract/index.ts';

/** What each file of a batch runs. */
export function fileJobSpec({ folder, job }: BatchSpec): JobSpec {
  // If its drive is unplugged, a batch must wait instead of failing every file.
  return { ...job, needs: [`path:${folder}`, ...(job.needs ?? [])], cwd: job.cwd ?? folder };
}
