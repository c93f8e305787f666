import { toActionSpec, tryOr, type JobSpec, type Need } from '../../contract/index.ts';
import { folderPath } from '../../readers/paths.ts';
import { planJobOptions } from '../../tasks/job-plan.ts';

/** None for a job that cannot be planned, since a form asks for warnings while its job is still being typed. */
export function needsOf(spec: JobSpec): Need[] {
  return tryOr(() => planJobOptions(toActionSpec(spec), folderPath(spec.cwd)).gate?.needs, undefined) ?? [];
}
