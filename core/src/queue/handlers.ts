import { DAY, LullError, MINUTE, SECOND, type Progress } from '../contract/index.ts';
import type { RunLink } from './live-run.ts';
import type { Ending, Outcome, StoredEnding } from './outcome.ts';
import type { Task } from './task.ts';

/**
 * Why a run's signal was aborted. `left` means the engine is closing, and the run's process may continue without it.
 */
export type AbortReason = 'cancelled' | 'interrupted' | 'lost' | 'left';

export interface JobRun<Payload, Carry = never> {
  readonly jobId: number;
  /** Never reused, so other systems can use it as a fencing token. */
  readonly runId: number;
  readonly queue: string;
  /** 1 on the first run. */
  readonly attempt: number;
  /** When the job became ready. */
  readonly readyAt: number;
  /** The schedule that started the job, and the time of its occurrence, however late the job runs. */
  readonly schedule: string | null;
  readonly scheduledFor: number | null;
  /** The workflow that the job is a step of, and the results of its earlier steps by name. */
  readonly workflowId: number | null;
  readonly steps: Record<string, unknown>;
  readonly payload: Payload;
  readonly carry: Carry | undefined;
  /** Aborted when the job is cancelled, interrupted or reclaimed. A throw after that is not a failure. */
  readonly signal: AbortSignal;
  /** Stores the carry immediately, so that it survives a throw or a crash. */
  saveCarry: (carry: Carry) => void;
  progress: (progress: Progress) => void;
}

export type Handler<Payload, Carry = never, Shared = undefined> = (
  run: JobRun<Payload, Carry>,
  shared: Shared,
) => Outcome<Carry> | void | Promise<Outcome<Carry> | void>;

type Returned<Carry> = Outcome<Carry> | Ending<Carry> | 'left' | void;

/** A handler as the runner calls it. Returning `left` keeps the run open for the next engine to adopt. */
export type Work<Payload, Carry> = (
  run: JobRun<Payload, Carry>,
  link: RunLink,
) => Returned<Carry> | Promise<Returned<Carry>>;

export type RunInspection =
  | { type: 'running' }
  /** No process of the run remains, and none can still start. */
  | { type: 'over'; ending: StoredEnding; endedAt?: number };

/** Controls kept runs: those whose processes can outlive the engine. */
export interface KeptRunControl<Payload = unknown, Carry = unknown> {
  /** Returns the state of a run that no engine is monitoring. A lost run's remaining processes are ended first. */
  inspect(runId: number, rebooted: boolean): Promise<RunInspection>;
  /** Monitors a run that `inspect` found running, until it ends. */
  resume(run: JobRun<Payload, Carry>, link: RunLink): ReturnType<Work<Payload, Carry>>;
  canPause(): boolean;
  /** Suspends or resumes the run's processes. Returns false if that is not possible. A pause that `lasts` outlives the engine. */
  setPaused(runId: number, paused: boolean, lasts?: boolean): boolean;
  /** Called once the run's settlement is committed, so that its record can be deleted. */
  forget(runId: number): void;
}

/** Finishes a run that was found over, but whose hooks were not. The run stays open meanwhile, with its slot and locks. */
export interface CleanUp<Payload = unknown, Carry = unknown> {
  /** How the run ended, given what a recovery found. Null if no hook of it is left. */
  resumeFrom(run: { runId: number; payload: string }, found: StoredEnding): StoredEnding | null;
  run(run: JobRun<Payload, Carry>, link: RunLink, ending: Ending<Carry>): Promise<Ending<Carry> | 'left'>;
  /** Called once the run's settlement is committed. */
  forget(runId: number): void;
}

export interface ClaimTerms {
  leaseMs: number;
  /** Runs of this kind are processes that can outlive the engine. */
  kept: boolean;
}

export function clampLease(leaseMs: number = MINUTE): number {
  return Math.min(Math.max(leaseMs, SECOND), 365 * DAY);
}

/** Call once a run's settlement is committed. */
export function forgetRun({ keptRuns, cleanUp }: Registration, runId: number): void {
  keptRuns?.forget(runId);
  cleanUp?.forget(runId);
}

export interface Registration extends ClaimTerms {
  task: Task;
  work: Work<unknown, unknown>;
  keptRuns: KeptRunControl | undefined;
  cleanUp: CleanUp | undefined;
}

/** The task handlers registered in this process, by kind. */
export class Handlers {
  readonly #byKind = new Map<string, Registration>();

  get byKind(): ReadonlyMap<string, Registration> {
    return this.#byKind;
  }

  add<P, C>(
    task: Task<P, C>,
    work: Work<P, C>,
    keptRuns?: KeptRunControl<P, C>,
    cleanUp?: CleanUp<P, C>,
  ): void {
    if (this.#byKind.has(task.kind)) {
      const hint = 'Register one handler for each kind.';
      throw new LullError('conflict', `Kind "${task.kind}" already has a handler.`, hint);
    }
    this.#byKind.set(task.kind, {
      task,
      work: work as Work<unknown, unknown>,
      keptRuns: keptRuns as KeptRunControl | undefined,
      cleanUp: cleanUp as CleanUp | undefined,
      leaseMs: clampLease(task.leaseMs),
      kept: keptRuns !== undefined,
    });
  }
}
