import { Catalog } from '../catalog/catalog.ts';
import type {
  DrainSummary,
  HookName,
  JobState,
  Need,
  RemoteState,
  WaitReason,
  WaitTarget,
} from '../contract/index.ts';
import type { ProcessProbe } from '../platform/process-probe.ts';
import type { Clock } from '../timers/clock.ts';
import type { Gate } from './gate.ts';
import type { NewJobRow } from './job-row.ts';
import type { StoredState } from './job-state.ts';
import type { Level } from './priority-picker.ts';
import type { QueueRow } from './queue-row.ts';

/** A queue and the URL of a Redis server that its jobs are sent to. */
export interface Route {
  queue: string;
  url: string;
}

/** Why a job has not started. */
export interface Wait {
  reason: WaitReason;
  /** Completes the sentence "Waiting for …". */
  words: string;
  on?: WaitTarget;
}

/** The pass of a batch that a job is to wait for. */
export interface AwaitedPass {
  batchId: number;
  /** The job that will begin it, if it has not begun. */
  begunBy: number | null;
  /** Null while it has not ended. */
  outcome: 'succeeded' | 'failed' | 'cancelled' | null;
}

/** A gated lane, and its first job. */
export interface LaneHead {
  id: number;
  queue: string;
  kind: string;
  gate: string;
  priority: Level;
  runAt: number;
  jobId: number;
}

/** `probing`: likely to open in a moment, so its job keeps a slot. `set-aside`: claims now skip the lane. */
export type GateVerdict = 'open' | 'closed' | 'probing' | 'set-aside';

/** What a job runs, where and how, as opposed to when and for whom. */
export type JobDefinition = Omit<
  NewJobRow,
  'key' | 'runAt' | 'schedule' | 'scheduledFor' | 'batch' | 'workflowId'
>;

/** A job of a schedule or a batch, as it is stored. */
export interface OwnedJob extends JobDefinition, Pick<NewJobRow, 'schedule' | 'scheduledFor' | 'batch'> {
  id: number;
  state: StoredState;
}

/** What becomes of a retry that must not run the job itself. */
export type RetryPlan =
  /** Another job has taken its place, and is retried instead if its state allows that. */
  | { type: 'redirect'; jobId: number }
  /** `message` is a sentence that names the job and the cause. */
  | { type: 'refuse'; message: string; hint: string };

/** The results of a workflow's succeeded steps, as JSON text by step name. Each is read only when it is asked for. */
export interface StepResults extends Iterable<[name: string, json: string]> {
  /** Names one run of one workflow, in which a result never changes. */
  readonly run?: string;
  keys(): Iterable<string>;
  get(name: string): string | undefined;
}

export interface FinishedJob {
  id: number;
  state: JobState;
  queue: string;
  schedule: string | null;
  batch: string | null;
  workflowId: number | null;
  dismissed: number;
}

/** Hooks through which features affect the queue. A hook returns undefined to leave the decision to other features. */
export interface Policy {
  /** Why a job with this gate cannot be claimed, apart from its needs. */
  whyGateClosed?(gate: Gate): Wait | undefined;
  /** The result of the need's latest probe, or null before the first. It starts no probe. */
  isNeedMet?(need: Need): boolean | null;
  /** What to say of a need that its latest probe found unmet. */
  whyNeedUnmet?(need: Need): Wait;
  /** Whether a lane's needs are all met right now. If that is not known, it probes them and wakes the runner. */
  confirmNeeds?(needs: Need[], lane: LaneHead, isClaim: boolean): GateVerdict;
  /** Called at each claim, to look again at the queue's lanes that the feature has set aside. */
  reviewLanes?(queue: string, readyBy: number): void;
  /**
   * What the job would be if its schedule or batch added it now. It is asked at a retry, and when a job that ran during
   * an edit goes back to its queue. That is inside a settlement, so it must not throw or read the disk.
   */
  currentDefinition?(job: OwnedJob): JobDefinition | undefined;
  planRetry?(job: OwnedJob): RetryPlan | undefined;
  /** Asked of any job that `planRetry` has no plan for, also one with no schedule or batch. */
  refuseRetry?(jobId: number): RetryPlan | undefined;
  /** Answers if all of the queue's pending jobs, of which there are this many, belong to paused batches. */
  whyBatchesHold?(queue: string, pending: number): Pick<Wait, 'words'> | undefined;
  /** The batches of these queues that have halted, for a drain's report. */
  haltedBatches?(queues: string[]): DrainSummary['haltedBatches'];
  /** Throws if there is no such batch, or if this job would be part of the pass. */
  findAwaitedPass?(batch: string, jobId: number): AwaitedPass;
  /** The id of the batch whose open pass cannot end before this job has. */
  batchHeldOpenBy?(jobId: number): number | undefined;
  /** The ids of the runs that are paused now. */
  pausedRuns?(): number[];
  isDrained?(queue: string): boolean;
  isOutsideHours?(queue: string): boolean;
  /** Why a queue that this process serves is not running jobs, or null if nothing prevents it. */
  whyQueueWaits?(queue: QueueRow): Wait | null | undefined;
  /** What holds up the start of a run that has its slot. */
  whyRunWaits?(runId: number): Wait | undefined;
  remoteState?(route: Route): RemoteState;
  /** Why none of the route's workers takes a job that was handed over, other than that they are busy. */
  whyNoWorkerTakes?(route: Route, jobId: number): Wait | undefined;
  /** The zone of the job's schedule, while that exists. */
  zoneOf?(job: { id: number; schedule: string | null }): string | undefined;
  stepResults?(workflowId: number): StepResults;
  /** A job's payload as clients see it, where that differs from what is stored. */
  shownPayload?(kind: string, payload: unknown): unknown;
  /** True if what the feature shows or will do still rests on this job, which is then not pruned. */
  restsOn?(job: FinishedJob): true | undefined;
  /** Whether a batch's whole folder is missing, in which case its files do not count as gone. */
  isBatchAway?(name: string): Promise<boolean>;
  /** The hook that a job which has ended still owes. */
  owedHook?(jobId: number): HookName | undefined;
  /** True while the record of a hook may be all that says whether it has run. */
  needsRecords?(): true | undefined;
  /** Resolves once it has done what the jobs that have ended so far owe. A drain and a stop that waits wait for it. */
  whenIdle?(): Promise<void>;
  /** The feature's part of a recovery. It runs after jobs have been adopted, reclaimed and reaped. */
  recover?(recoveryId: number): Promise<void>;
}

/** The dependencies of every operation on the queue. */
export interface QueueContext {
  catalog: Catalog;
  clock: Clock;
  now: () => number;
  policies: readonly Policy[];
  processes: ProcessProbe;
  /** Reports that a job is or will be ready. It is called inside transactions, so it must not start work itself. */
  onReady: (at: number) => void;
  /** Aborts a run's signal as cancelled, if this process is running it. */
  abortRun: (runId: number) => void;
}

/** Returns the first result that is not undefined. */
export function askPolicies<Answer>(
  { policies }: QueueContext,
  question: (policy: Policy) => Answer | undefined,
): Answer | undefined {
  for (const policy of policies) {
    const answer = question(policy);
    if (answer !== undefined) return answer;
  }
  return undefined;
}

export function remoteStateOf(context: QueueContext, route: Route): RemoteState {
  return askPolicies(context, (policy) => policy.remoteState?.(route)) ?? 'off';
}

export function stepResultsOf(context: QueueContext, workflowId: number): StepResults {
  return askPolicies(context, (policy) => policy.stepResults?.(workflowId)) ?? new Map();
}
