import type { WorkflowState } from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import type { StoredState } from '../../queue/job-state.ts';
import { cancelPending, markCancelling, setDelegatedState } from '../../queue/store/job-actions.ts';
import type { Progress } from './progress.ts';
import type { WorkflowRow } from './store.ts';

const JOB_STATE_OF = {
  running: 'delegated',
  paused: 'delegated',
  succeeded: 'succeeded',
  failed: 'failed',
  'timed-out': 'failed',
  cancelled: 'cancelled',
} as const satisfies Record<WorkflowState, StoredState>;

const UNFINISHED = `
  SELECT id, state, gate FROM jobs INDEXED BY jobs_by_workflow WHERE workflow_id = ? AND finished_at IS NULL AND id IS NOT ?`;

export function listStepJobs(
  { catalog }: QueueContext,
  { id, jobId }: WorkflowRow,
): { id: number; state: string; gate: string }[] {
  return catalog.sql<{ id: number; state: string; gate: string }>(UNFINISHED).all(id, jobId);
}

export function cancelStepJobs(context: QueueContext, row: WorkflowRow, reason: string): void {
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

/** The job that stands for a workflow is `delegated` while that runs, and then takes its result. */
export function mirrorInJob(context: QueueContext, { jobId }: WorkflowRow, progress: Progress): void {
  if (jobId === null) return;
  setDelegatedState(context, jobId, JOB_STATE_OF[progress.state], describeEnd(progress));
  // Its schedule's next run may be waiting for this turn.
  if (progress.finished) context.onReady(context.now());
}
