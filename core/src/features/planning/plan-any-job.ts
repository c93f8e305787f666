import { requireBatch } from '../batches/store.ts';
import { LullError, type JobSpec } from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import type { ScheduledJob } from '../schedules/definition.ts';
import { planJob, type JobPlan } from '../../tasks/job-plan.ts';
import { readWorkflowFile } from '../workflows/workflow-file.ts';
import { workflowTask } from '../workflows/workflow-task.ts';

const FOR_STEPS = {
  attempts: 'attempts',
  backoffMs: 'backoff',
  timeoutMs: 'timeout',
  env: 'env',
  envFile: 'envFile',
} as const;

/** Plans a job of any kind, and checks what it refers to. */
export function planAnyJob(context: QueueContext, { workflow, ...spec }: JobSpec): JobPlan {
  if (spec.http?.bodyFrom !== undefined)
    throw new LullError('invalid', '"bodyFrom" belongs to a step of a workflow.', 'Give a body.');
  if (spec.batch !== undefined) requireBatch(context, spec.batch);
  if (!workflow) return planJob(spec);

  const [, stray] =
    Object.entries(FOR_STEPS).find(([field]) => spec[field as keyof typeof FOR_STEPS] !== undefined) ?? [];
  if (stray)
    throw new LullError(
      'invalid',
      `A workflow as a whole has no ${stray}.`,
      `Give "${stray}" to its steps, in the file.`,
    );
  if ((spec.command ?? spec.http ?? spec.batch) !== undefined)
    throw new LullError('invalid', 'A job that starts a workflow does nothing else.', 'Make that a step.');
  const definition = readWorkflowFile(context, {
    ...workflow,
    cwd: spec.cwd,
    path: spec.path,
    queue: spec.queue,
    priority: spec.priority,
  });
  // Starting it is safe to repeat, whatever its steps are.
  const { options } = planJob({ ...spec, batch: '', onCrash: 'rerun' });
  return { task: workflowTask, payload: { definition }, options };
}

export function planScheduledJob(context: QueueContext, spec: JobSpec): ScheduledJob {
  return { ...planAnyJob(context, spec), spec };
}
