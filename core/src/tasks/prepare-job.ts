import type { JobSpec } from '../contract/index.ts';
import { driveOf } from '../platform/user-files/drives.ts';
import { resolveFolder } from '../readers/paths.ts';
import { chooseShell } from './command/shell-options.ts';
import { planJob, type JobPlan } from './job-plan.ts';

/** Reads the disk, and adds the needed paths at which a drive is mounted now. */
export function withMountPoints(plan: JobPlan): JobPlan {
  const paths = (plan.options.gate?.needs ?? []).flatMap((need) => (need.type === 'path' ? [need.path] : []));
  const mountPoints = paths.filter((path) => driveOf(path) === path);
  return mountPoints.length > 0 ? { ...plan, options: { ...plan.options, mountPoints } } : plan;
}

/** Plans a job that is about to be saved, and checks the plan against the disk. */
export function prepareJob(spec: JobSpec): JobPlan {
  const plan = planJob(spec);
  chooseShell(spec);
  resolveFolder(spec.cwd);
  return withMountPoints(plan);
}
