import type { RunFigures } from './live-run.ts';

type PlainOutcome<Carry> = { carry?: Carry; reason?: string } &
  /** In a workflow, `output` is stored as JSON for the later steps. */
  (
    | { type: 'done'; output?: unknown }
    /** Uses an attempt. The job waits for its backoff, or for `afterMs` if given. */
    | { type: 'retry'; afterMs?: number }
    /** Fails the job, even if it has attempts left. */
    | { type: 'abandon' }
    /** Runs the job again at `until`, without using an attempt. */
    | { type: 'snooze'; until: number }
    /** Requeues the job without using an attempt, and ends the drain that started it. */
    | { type: 'interrupted' }
  );

/** What a handler returns. Returning nothing means `done`. */
export type Outcome<Carry = never> =
  | PlainOutcome<Carry>
  /** The job succeeds, with the result `warning` or `skipped`. A skip did no work, so it is no success to its schedule. */
  | { type: 'warn' | 'skip'; output?: unknown; carry?: Carry; reason?: string };

type StartFailure =
  'no-program' | 'no-folder' | 'not-executable' | 'not-started' | 'env-file' | 'bad-request';
type RunFailure =
  | 'timeout'
  | 'memory'
  | 'signal'
  | 'no-response'
  | 'http-status'
  | 'step-result'
  | 'survivors'
  | 'expectation'
  | 'flush'
  | 'result'
  | 'hook'
  | 'lost';

/** Why a run failed, for the engine's log. Unlike a `reason`, it quotes nothing from the job. It is not in the catalog. */
export interface FailureCause {
  code: StartFailure | RunFailure;
  /** A signal's name, a system error's code or an HTTP status. */
  detail?: string | number | undefined;
}

export interface HungMount {
  path: string;
  /** The job's own folder is on it. */
  holdsFolder: boolean;
}

/** How a run ended: an `Outcome`, or an ending that only the built-in tasks and recovery report. */
export type Ending<Carry = never> = RunFigures & {
  /** With `snooze`: the job becomes `delegated`, and is not claimed again. */
  delegates?: true;
  /** With `snooze`: the job keeps its place, and is ready as soon as this mount answers. */
  hungMount?: HungMount;
  /** With `interrupted`: a need stopped holding during the run. The job starts again no sooner than `waitMs`. */
  lapse?: { waitMs: number };
  /** With `done`: the job's result, if it is not `ok`. */
  success?: 'warning' | 'skipped' | undefined;
  /** Its `finally` hook has ended. `goneNeeds` are the needed paths that had gone before that hook could remove them. */
  cleanUp?: { goneNeeds: string[] };
  /** Why its `finally` hook failed, and that hook's own tail. */
  failedFinally?: { reason: string; tail: string } | undefined;
  exitCode?: number | null;
  tail?: string | undefined;
  cause?: FailureCause | undefined;
  /** Lull could not end these, as `ProcessProbe` describes them. Empty if it cannot tell which they are. */
  survivors?: { pid: number; process: string }[] | undefined;
  outputBytes?: number;
  /** How long it worked, if its task measures that. */
  activeMs?: number | undefined;
  stamp?: string | undefined;
  /** The stamp of the result that it has put in place. */
  resultStamp?: string | undefined;
  /** A step's output as JSON text. */
  result?: string | undefined;
} & (PlainOutcome<Carry> | { type: 'lost' | 'unstarted'; carry?: Carry; reason: string });

/** An ending with its carry as JSON. */
export type StoredEnding = Ending<string>;
