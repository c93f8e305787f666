import type { JobSpec } from '../contract/index.ts';
import type { QueueContext } from '../queue/context.ts';
import { resolveFolder } from '../readers/paths.ts';
import { chooseShell } from './command/shell-options.ts';
import { planJob, type JobPlan } from './job-plan.ts';
import { isMountPoint } from './mount-points.ts';

/** Reads the disk, and adds the needed paths at which a drive is mounted, or once was. */
export function withMountPoints({ catalog }: QueueContext, plan: JobPlan): JobPlan {
  const paths = (plan.options.gate?.needs ?? []).flatMap((need) => (need.type === 'path' ? [need.path] : []));
  const mountPoints = paths.filter((path) => isMountPoint(catalog, path));
  return mountPoints.length > 0 ? { ...plan, options: { ...plan.options, mountPoints } } : plan;
}

/** Plans a job that is about to be saved, and checks the plan against the disk. */
export function prepareJob(context: QueueContext, spec: JobSpec): JobPlan {
  const plan = planJob(spec);
  chooseShell(spec);
  resolveFolder(spec.cwd);
  return withMountPoints(context, plan);
}
