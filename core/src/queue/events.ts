import { defineEvent } from '../catalog/events.ts';
import type {
  AfterTarget,
  FinalResult,
  HookName,
  JobResult,
  JobState,
  RunOutcome,
} from '../contract/index.ts';
import type { TimerResult } from '../timers/timer-result.ts';
import type { QueueContext } from './context.ts';
import { RESULT, SHOWN_STATE } from './job-state.ts';
import type { FailureCause } from './outcome.ts';

/** A job as it is after a change of state. `startedAt` and `stamp` are those of its latest run. */
export interface JobChange {
  id: number;
  name: string;
  state: JobState;
  /** How it succeeded, if it has. */
  success: JobResult | null;
  reason: string | null;
  /** Its latest run's, if that can explain the reason. */
  tail: string | null;
  key: string | null;
  schedule: string | null;
  scheduledFor: number | null;
  batch: string | null;
  workflowId: number | null;
  startedAt: number | null;
  finishedAt: number | null;
  stamp: string | null;
  /** The output of a workflow's step that has just succeeded, as JSON text. */
  result: string | null;
  cause?: FailureCause;
}

/** Emitted for each change of a job that belongs to a schedule, batch or workflow, and for any job's failure. */
export const jobChanged = defineEvent<JobChange>('job changed');

/**
 * A job has ended for good, whatever it belongs to. It follows that job's `jobChanged`. It is not emitted for a handler
 * that returned nothing, or for a job that was cancelled while it waited in its queue.
 */
export const jobEnded = defineEvent<{ id: number; result: FinalResult }>('job ended');

/** A job was cancelled while it waited, whatever it belongs to. */
export const waitingJobCancelled = defineEvent<{ id: number }>('waiting job cancelled');

/** Lull has cancelled a job for a dependency. `target` is the job or pass at the top of its chain, and `outcome` its ending. */
export const dependentCancelled = defineEvent<{
  id: number;
  target: AfterTarget;
  outcome: 'failed' | 'cancelled';
}>('dependent cancelled');

/** Such a job waits again. */
export const dependentRevived = defineEvent<{ id: number }>('dependent revived');

/** The success of a job of a schedule, batch or workflow has become a warning, after the job had ended. */
export const jobWarned = defineEvent<JobChange>('job warned');

/** `jobId` is null for the hook of a batch's pass, and `batch` is given only then. */
export interface FailedHook {
  name: HookName;
  reason: string;
  tail: string;
  jobId: number | null;
  batch?: string | undefined;
}

/** A hook that follows a run, a job or a pass has failed. It comes after the `jobChanged` of that run. */
export const hookFailed = defineEvent<FailedHook>('hook failed');

/** A run has put its job's result in place, however the run then ended. It comes before that run's `jobChanged`. */
export const resultMade = defineEvent<{ jobId: number; stamp: string }>('result made');

/** An attempt has failed, and the job will be tried again. */
export const attemptFailed = defineEvent<{ id: number; cause: FailureCause | undefined }>('attempt failed');

/** The job, ready since `readyAt`, has become `delegated`. Its workflow is to start in the same commit. */
export const jobDelegated = defineEvent<{ jobId: number; readyAt: number }>('job delegated');

export interface EndedRuns {
  queue: string;
  outcome: RunOutcome;
  /** Set if they succeeded with a warning or were skipped. */
  success?: JobResult;
  count: number;
  at: number;
}

export const runsEnded = defineEvent<EndedRuns>('runs ended');

/** Runs have been claimed for this machine, or a worker is known to have started one. */
export const runsStarted = defineEvent<{ jobId: number; kind: string; payload: string }[]>('runs started');

/** This process has begun a run, or adopted one. It is emitted only for a job with a gate. */
export const runBegan = defineEvent<{ runId: number; isAdopted: boolean }>('run began');

/** A run's work has ended, and its slot is about to be refilled. It is emitted only for a job with a gate. */
export const slotFreed = defineEvent<{ gate: string }>('slot freed');

/** Emitted before a queue is removed. A listener throws to prevent the removal. */
export const queueRemoving = defineEvent<{ name: string }>('queue removing');

/** A client has resumed a queue or a schedule. */
export const resumedByUser = defineEvent('resumed by user');

export const drainStarted = defineEvent('drain started');

export const recoveryEnded = defineEvent<{ id: number }>('recovery ended');

export const timerRan = defineEvent<{ label: string; result: TimerResult }>('timer ran');

/** Emitted just before the catalog closes. Listeners can still write. */
export const engineClosing = defineEvent('engine closing');

const CHANGE = `
  SELECT jobs.id, name, ${SHOWN_STATE} AS state, jobs.reason, dedup_key AS key, schedule, scheduled_for AS scheduledFor,
         batch, workflow_id AS workflowId, started_at AS startedAt, finished_at AS finishedAt, stamp, ? AS result,
         ${RESULT} AS success, iif(jobs.state = 'failed' OR exit_code <> 0 OR tail GLOB '[[]lull: *', tail, NULL) AS tail
  FROM jobs LEFT JOIN runs ON runs.id = run_id
  WHERE jobs.id = +? AND (state = 'failed' OR coalesce(schedule, batch, workflow_id) IS NOT NULL)`;

/** Call after each write to a job's state, in the same transaction. */
export function emitJobChanged(
  { catalog }: QueueContext,
  id: number,
  result: string | null = null,
  cause?: FailureCause,
): void {
  const change = catalog.sql<JobChange>(CHANGE).get(result, id);
  if (change) catalog.emit(jobChanged, cause ? { ...change, cause } : change);
}

export function emitJobWarned({ catalog }: QueueContext, id: number): void {
  const change = catalog.sql<JobChange>(CHANGE).get(null, id);
  if (change) catalog.emit(jobWarned, change);
}

/** Whether the job belongs to no schedule, batch or workflow. Such a job needs `emitJobChanged` only when it fails. */
export function isStandalone(job: Pick<JobChange, 'schedule' | 'batch' | 'workflowId'>): boolean {
  return job.schedule === null && job.batch === null && job.workflowId === null;
}
