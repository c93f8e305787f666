import { decodeGate, encodeGate, type Gate } from '../../queue/gate.ts';
import { cancelPending, markCancelling } from '../../queue/store/job-actions.ts';
import { settle } from '../../queue/run/settle.ts';
import type { WorkflowContext } from './context.ts';
import type { Progress } from './progress.ts';
import type { WorkflowRow } from './store.ts';

const UNFINISHED = `
  SELECT id, state, gate FROM jobs INDEXED BY jobs_by_workflow WHERE workflow_id = ? AND finished_at IS NULL AND id IS NOT ?`;

export function listStepJobs(
  { catalog }: WorkflowContext,
  { id, jobId }: WorkflowRow,
): { id: number; state: string; gate: string }[] {
  return catalog.sql<{ id: number; state: string; gate: string }>(UNFINISHED).all(id, jobId);
}

export function holdJob(
  { catalog }: WorkflowContext,
  job: { id: number; gate: string },
  held: Gate['held'],
): void {
  catalog
    .sql('UPDATE jobs SET gate = ? WHERE id = ?')
    .run(encodeGate({ ...decodeGate(job.gate), held }), job.id);
  catalog.mark('jobs');
}

export function cancelStepJobs(context: WorkflowContext, row: WorkflowRow, reason: string): void {
  for (const { id, state } of listStepJobs(context, row)) {
    const runId = state === 'running' ? markCancelling(context, id) : null;
    if (runId === null) cancelPending(context, id, 'cancelled', reason);
    else context.catalog.afterCommit(() => context.abortRun(runId));
  }
}

export function describeEnd({ state, reason }: Progress): string | null {
  return state === 'timed-out'
    ? 'It did not finish by its deadline'
    : state === 'cancelled'
      ? 'It was cancelled'
      : reason;
}

/** The job that stands for a workflow is pending while that runs, and then takes its result. */
export function mirrorInJob(context: WorkflowContext, { jobId }: WorkflowRow, progress: Progress): void {
  if (jobId === null) return;
  const { catalog } = context;
  const runId = catalog.number('SELECT id AS value FROM runs WHERE job_id = ? AND ended_at IS NULL', jobId);
  if (runId !== null && !progress.finished) return;
  if (runId !== null) settle(context, runId, { type: 'interrupted' });

  const state = !progress.finished ? 'pending' : progress.state === 'timed-out' ? 'failed' : progress.state;
  const finishedAt = progress.finished ? context.now() : null;
  catalog
    .sql(
      'UPDATE jobs SET state = :state, reason = :reason, finished_at = :finishedAt WHERE id = :jobId AND state <> :state',
    )
    .run({ state, reason: describeEnd(progress), finishedAt, jobId });
  // Its schedule's next run may be waiting for this turn.
  if (progress.finished) context.onReady(context.now());
  catalog.mark('jobs');
}
