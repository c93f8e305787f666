import type { QueueContext, Wait } from '../../queue/context.ts';
import { jobChanged, jobDelegated, jobWarned } from '../../queue/events.ts';
import type { Gate } from '../../queue/gate.ts';
import { waitForTurn } from '../../queue/store/gates.ts';
import type { Feature } from '../feature.ts';
import { recordJobEnd, recordJobWarning } from './control.ts';
import { isNeededStep, pruneWorkflows } from './prune.ts';
import { readResults } from './step-results.ts';
import { sweepTimers } from './sweep.ts';
import { runWorkflowJob, showPayload, startWorkflowOfJob, workflowTask } from './workflow-task.ts';

// A workflow that was cancelled or timed out has ended while its steps are still stopping.
const UNFINISHED_OF_SCHEDULE = `
  SELECT job_id AS value FROM workflows WHERE schedule = :turn AND state IN ('running', 'paused')
  UNION ALL
  SELECT jobs.id FROM jobs INDEXED BY jobs_by_state CROSS JOIN workflows ON workflows.id = workflow_id
  WHERE jobs.state = 'running' AND workflows.schedule = :turn
  LIMIT 1`;

function whyGateClosed({ catalog }: QueueContext, { held, turn }: Gate): Wait | undefined {
  if (held) return { reason: 'workflow-paused', words: 'its workflow to be resumed' };
  const jobAhead = turn === undefined ? null : catalog.number(UNFINISHED_OF_SCHEDULE, { turn });
  return jobAhead === null ? undefined : waitForTurn(jobAhead);
}

export const workflowListeners: Feature<unknown> = {
  setUp({ catalog, context, handlers, stopping }) {
    handlers.add(workflowTask, (run) => runWorkflowJob(context, run));
    catalog.on(jobDelegated, ({ jobId, readyAt }) => startWorkflowOfJob(context, jobId, readyAt));
    catalog.on(jobChanged, (job) => job.finishedAt !== null && recordJobEnd(context, job));
    catalog.on(jobWarned, (job) => recordJobWarning(context, job));
    return {
      whyGateClosed: (gate) => whyGateClosed(context, gate),
      stepResults: (id) => readResults(context, id),
      restsOn: (job) => isNeededStep(context, job) || undefined,
      shownPayload: (kind, payload) => (kind === workflowTask.kind ? showPayload(payload) : undefined),
      recover: (recoveryId) => sweepTimers(context, recoveryId, stopping),
    };
  },

  prune: ({ context, stopping }, retention) => pruneWorkflows(context, retention, stopping),
};
