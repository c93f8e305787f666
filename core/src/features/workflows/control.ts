import { didYouMean, LIMITS, LullError, tooLong, WORKFLOW_STATE_WORDS } from '../../contract/index.ts';
import { requireQueue } from '../../queue/store/queues.ts';
import type { EndedJob } from '../../queue/workflow-link.ts';
import type { WorkflowContext } from './context.ts';
import { ending } from './decide.ts';
import { leavesOf, type Frozen } from './definition.ts';
import { OpenWorkflow } from './open-workflow.ts';
import { holdJob, listStepJobs } from './step-jobs.ts';
import { findWorkflow, requireWorkflow } from './store.ts';

export interface Origin {
  jobId: number;
  schedule: string | null;
  scheduledFor: number | null;
}

function checkQueues(context: WorkflowContext, definition: Frozen): void {
  for (const step of leavesOf(definition.steps))
    if (step.type === 'job') requireQueue(context, step.row.queue);
}

export function startWorkflow(context: WorkflowContext, definition: Frozen, origin?: Origin): number {
  const { catalog } = context;
  return catalog.transact(() => {
    checkQueues(context, definition);
    const { lastInsertRowid } = catalog
      .sql(
        'INSERT INTO workflows (name, definition, job_id, schedule, scheduled_for, created_at) VALUES (?, ?, ?, ?, ?, ?)',
      )
      .run(
        definition.name,
        JSON.stringify(definition),
        origin?.jobId ?? null,
        origin?.schedule ?? null,
        origin?.scheduledFor ?? null,
        context.now(),
      );
    const id = Number(lastInsertRowid);
    new OpenWorkflow(context, requireWorkflow(context, id)).wake([{ type: 'started' }]);
    return id;
  });
}

function change(context: WorkflowContext, id: number, work: (workflow: OpenWorkflow) => void): void {
  context.catalog.transact(() => work(new OpenWorkflow(context, requireWorkflow(context, id))));
}

function requireUnfinished({ row, progress }: OpenWorkflow): void {
  if (!progress.finished) return;
  const hint =
    progress.state === 'succeeded' ? 'Start it afresh.' : `To go on with it: lull workflow retry ${row.id}`;
  throw new LullError(
    'conflict',
    `Workflow ${row.id} has ended: ${WORKFLOW_STATE_WORDS[progress.state].toLowerCase()}.`,
    hint,
  );
}

export function setWorkflowPaused(context: WorkflowContext, id: number, paused: boolean): void {
  change(context, id, (workflow) => {
    requireUnfinished(workflow);
    if ((workflow.progress.state === 'paused') === paused) return;
    for (const job of listStepJobs(context, workflow.row))
      holdJob(context, job, paused ? 'its workflow to be resumed' : undefined);
    workflow.wake([{ type: paused ? 'paused' : 'resumed' }]);
    context.onReady(context.now());
  });
}

export function cancelWorkflow(context: WorkflowContext, id: number): void {
  change(
    context,
    id,
    (workflow) =>
      workflow.progress.finished || workflow.wake(ending(workflow.progress, { type: 'cancelled' })),
  );
}

export function retryWorkflow(context: WorkflowContext, id: number): void {
  change(context, id, (workflow) => {
    const { state, finished } = workflow.progress;
    if (!finished || state === 'succeeded') {
      throw new LullError(
        'conflict',
        `Workflow ${id} ${finished ? 'has succeeded' : `is still ${state}`}.`,
        'Only one that failed, timed out or was cancelled can be retried.',
      );
    }
    const [ending] = listStepJobs(context, workflow.row);
    if (ending)
      throw new LullError(
        'conflict',
        `Job ${ending.id} of workflow ${id} is still being ended.`,
        'Try again once it has.',
      );
    workflow.wake([{ type: 'retried' }]);
  });
}

export function checkSignalData(data: string | undefined): string | undefined {
  if (data === undefined || data.length <= LIMITS.resultLength) return data;
  throw tooLong("The signal's data", data.length, LIMITS.resultLength);
}

/** `result` is JSON text. A signal that no step waits for is refused, since it would be lost without a word. */
export function signalWorkflow(context: WorkflowContext, id: number, name: string, result?: string): void {
  change(context, id, (workflow) => {
    requireUnfinished(workflow);
    const known = [
      ...new Set(
        leavesOf(workflow.row.definition.steps).flatMap((step) =>
          step.type === 'wait' ? [step.signal] : [],
        ),
      ),
    ];
    if (!known.includes(name)) {
      const hint =
        known.length === 0
          ? 'It has no wait step.'
          : `${didYouMean(name, known)}Its signals are: ${known.join(', ')}.`;
      throw new LullError('not-found', `Workflow ${id} never waits for a signal named "${name}".`, hint);
    }
    workflow.wake([{ type: 'signalled', subject: name, result }]);
  });
}

/** A job that succeeded in spite of a cancel is recorded too, so that a retry does not run it again. */
export function noteJobEnded(
  context: WorkflowContext,
  { jobId, workflowId, state, reason, result }: EndedJob,
): void {
  const row = findWorkflow(context, workflowId);
  if (!row) return;
  if (row.jobId === jobId) return cancelWorkflow(context, workflowId);
  if (row.finishedAt !== null && state === 'cancelled') return;

  const workflow = new OpenWorkflow(context, row);
  const [subject] =
    [...workflow.progress.steps].find(([, step]) => step.jobId === jobId && step.state === 'active') ?? [];
  if (subject === undefined) return;
  workflow.wake([
    state === 'succeeded'
      ? { type: 'step-succeeded', subject, result: result ?? undefined }
      : { type: 'step-failed', subject, reason: reason ?? '' },
  ]);
}

export function readResults(context: WorkflowContext, id: number): Map<string, string> {
  const row = findWorkflow(context, id);
  const steps = row ? [...new OpenWorkflow(context, row).progress.steps] : [];
  return new Map(
    steps.flatMap(([name, { state, result }]) => (state === 'succeeded' ? [[name, result ?? 'null']] : [])),
  );
}
