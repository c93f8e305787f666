import { Catalog } from '../catalog/catalog.ts';
import type { Need, RemoteState, WaitReason } from '../contract/index.ts';
import type { Gate } from './gate.ts';
import type { QueueRow } from './queue-row.ts';

/** A queue at one Redis. */
export interface Route {
  queue: string;
  url: string;
}

/** Why a job has not begun. */
export interface Wait {
  reason: WaitReason;
  /** They follow "Waiting for". */
  words: string;
}

/** The questions that the queue asks of the features. A feature returns undefined for one that it has no answer to. */
export interface Policy {
  /** What keeps a job with this gate from being claimed, needs aside. */
  whyGateClosed?(gate: Gate): Wait | undefined;
  /** The result of the need's latest probe, or null before the first. It starts no probe. */
  isNeedMet?(need: Need): boolean | null;
  /** Whether all of the needs are met right now. If that is not known, it probes them and wakes the runner. */
  confirmNeeds?(needs: Need[]): boolean;
  isDrained?(queue: string): boolean;
  /** What holds a queue that this process runs by itself, or null when nothing does. */
  whyQueueWaits?(queue: QueueRow): Wait | null | undefined;
  remoteState?(route: Route): RemoteState;
  /** The results of a workflow's succeeded steps, as JSON text by step name. */
  stepResults?(workflowId: number): Map<string, string>;
  /** The feature's part of a recovery, after the jobs have been dealt with. */
  recover?(recoveryId: number): Promise<void>;
}

/** What every operation on the queue works with. */
export interface QueueContext {
  catalog: Catalog;
  now: () => number;
  policies: readonly Policy[];
  /** Reports that a job is or will be ready. It is called inside transactions, so it must not start work itself. */
  onReady: (at: number) => void;
  /** Aborts a run's signal as cancelled, if this process is running it. */
  abortRun: (runId: number) => void;
}

/** The first answer that a feature gives. */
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

export function stepResultsOf(context: QueueContext, workflowId: number): Map<string, string> {
  return askPolicies(context, (policy) => policy.stepResults?.(workflowId)) ?? new Map();
}
