import { z } from 'zod';
import { describeError, isRefusal, LullError } from '../../contract/index.ts';
import type { JobRun } from '../../queue/handlers.ts';
import { requireJob } from '../../queue/store/job-reader.ts';
import type { Outcome } from '../../queue/outcome.ts';
import { defineTask } from '../../queue/task.ts';
import type { WorkflowContext } from './context.ts';
import { startWorkflow } from './control.ts';
import type { Frozen } from './definition.ts';
import { holdJob } from './step-jobs.ts';

/** A job that stands for a whole workflow, so that a schedule's overlap, alerts and timeline count that as they do any job. */
export const workflowTask = defineTask({
  kind: 'workflow',
  payload: z.object({
    definition: z.custom<Frozen>((value) => typeof value === 'object' && value !== null && 'steps' in value),
  }),
  name: ({ definition }) => `Workflow "${definition.name}"`,
  attempts: 1,
});

/** Starts the workflow once, and leaves its job held until that ends. */
export function runWorkflowJob(
  context: WorkflowContext,
  { jobId, payload, schedule, scheduledFor, readyAt }: JobRun<{ definition: Frozen }>,
): Outcome {
  const { catalog } = context;
  try {
    catalog.transact(() => {
      const origin = { jobId, schedule, scheduledFor: scheduledFor ?? (schedule === null ? null : readyAt) };
      const id =
        catalog.number('SELECT id AS value FROM workflows WHERE job_id = ?', jobId) ??
        startWorkflow(context, payload.definition, origin);
      catalog.sql('UPDATE jobs SET workflow_id = ? WHERE id = ?').run(id, jobId);
      holdJob(context, requireJob(context, jobId), 'its workflow to finish');
    });
    return { type: 'snooze', until: context.now(), reason: 'It has started its workflow' };
  } catch (error) {
    if (error instanceof LullError && !isRefusal(error))
      return { type: 'snooze', until: context.now() + 15_000, reason: describeError(error) };
    return { type: 'abandon', reason: describeError(error) };
  }
}
