import { LullError, toActionSpec, type JobSpec } from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import { resolveFolder } from '../../readers/paths.ts';
import { planJob, planJobOptions, type JobPlan } from '../../tasks/job-plan.ts';
import { requireBatch } from '../batches/store.ts';
import type { ScheduledJob } from '../schedules/definition.ts';
import { readWorkflowFile } from '../workflows/workflow-file.ts';
import { workflowTask } from '../workflows/workflow-task.ts';

/** Plans a job with any action, and checks the batch or workflow that it refers to. */
export function planAnyJob(context: QueueContext, given: JobSpec): JobPlan {
  const spec = toActionSpec(given);
  if (spec.action === 'http' && spec.http.bodyFrom !== undefined)
    throw new LullError('invalid', '"bodyFrom" belongs to a step of a workflow.', 'Give a body.');
  if (spec.action === 'batch') requireBatch(context, spec.batch);
  if (spec.action !== 'workflow') return planJob(given);

  const { workflow, cwd, path, queue, priority } = spec;
  const definition = readWorkflowFile(context, { ...workflow, cwd, path, queue, priority });
  // Starting a workflow is safe to repeat, whatever its steps do.
  const options = { ...planJobOptions(spec, resolveFolder(cwd)), onCrash: 'rerun' as const };
  return { task: workflowTask, payload: { definition }, options };
}

export function planScheduledJob(context: QueueContext, spec: JobSpec): ScheduledJob {
  return { ...planAnyJob(context, spec), spec };
}
