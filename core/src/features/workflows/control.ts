import { didYouMean, LIMITS, LullError, tooLong, WORKFLOW_STATE_WORDS } from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import type { JobChange } from '../../queue/events.ts';
import { setHeld } from '../../queue/store/gates.ts';
import { setJobWorkflow } from '../../queue/store/job-actions.ts';
import { requireQueue } from '../../queue/store/queues.ts';
import { ending } from './decide.ts';
import { leavesOf, type Frozen } from './definition.ts';
import { OpenWorkflow } from './open-workflow.ts';
import { listStepJobs } from './step-jobs.ts';
import { findWorkflow, requireWorkflow } from './store.ts';

/** The job that a workflow is started for, and that takes its result. */
interface ParentJob {
  jobId: number;
  schedule: string | null;
  scheduledFor: number | null;
}

export function checkQueues(context: QueueContext, definition: Frozen): void {
  for (const step of leavesOf(definition.steps))
    if (step.type === 'job') requireQueue(context, step.job.queue);
}

const INSERT = `
  INSERT INTO workflows (name, definition, job_id, schedule, scheduled_for, created_at) VALUES (?, ?, ?, ?, ?, ?)`;

/** Stores a workflow and begins its first step, inside the caller's transaction. */
export function insertWorkflow(context: QueueContext, definition: Frozen, parent?: ParentJob): number {
  const { jobId = null, schedule = null, scheduledFor = null } = parent ?? {};
  const { lastInsertRowid } = context.catalog
    .sql(INSERT)
    .run(definition.name, JSON.stringify(definition), jobId, schedule, scheduledFor, context.now());
  const id = Number(lastInsertRowid);
  if (jobId !== null) setJobWorkflow(context, jobId, id);
  new OpenWorkflow(context, requireWorkflow(context, id)).wake([{ type: 'started' }]);
  return id;
}

export function startWorkflow(context: QueueContext, definition: Frozen): number {
  return context.catalog.transact(() => {
    checkQueues(context, definition);
    return insertWorkflow(context, definition);
  });
}

function change(context: QueueContext, id: number, work: (workflow: OpenWorkflow) => void): void {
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

export function setWorkflowPaused(context: QueueContext, id: number, paused: boolean): void {
  change(context, id, (workflow) => {
    requireUnfinished(workflow);
    if ((workflow.progress.state === 'paused') === paused) return;
    for (const job of listStepJobs(context, workflow.row))
      setHeld(context, job, paused ? 'workflow-paused' : undefined);
    workflow.wake([{ type: paused ? 'paused' : 'resumed' }]);
    context.onReady(context.now());
  });
}

export function cancelWorkflow(context: QueueContext, id: number): void {
  change(
    context,
    id,
    (workflow) =>
      workflow.progress.finished || workflow.wake(ending(workflow.progress, { type: 'cancelled' })),
  );
}

export function retryWorkflow(context: QueueContext, id: number): void {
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
export function signalWorkflow(context: QueueContext, id: number, name: string, result?: string): void {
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
  context: QueueContext,
  { id: jobId, workflowId, state, reason, result }: JobChange,
): void {
  const row = workflowId === null ? undefined : findWorkflow(context, workflowId);
  if (!row) return;
  if (row.jobId === jobId) return row.finishedAt === null ? cancelWorkflow(context, row.id) : undefined;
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

export function readResults(context: QueueContext, id: number): Map<string, string> {
  const row = findWorkflow(context, id);
  const steps = row ? [...new OpenWorkflow(context, row).progress.steps] : [];
  return new Map(
    steps.flatMap(([name, { state, result }]) => (state === 'succeeded' ? [[name, result ?? 'null']] : [])),
  );
}
