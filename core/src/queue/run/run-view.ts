import type { Progress } from '../../contract/index.ts';
import type { Claim } from '../claim/claims.ts';
import type { Decoded } from '../codec.ts';
import type { JobRun } from '../handlers.ts';

interface RunSource extends Pick<JobRun<unknown, unknown>, 'signal' | 'steps' | 'saveCarry'> {
  claim: Claim;
  report(value: Progress): void;
}

/** The `JobRun` that a handler receives. It is a class because an object literal with getters is slow to create. */
export class RunView implements JobRun<unknown, unknown> {
  readonly jobId: number;
  readonly runId: number;
  readonly queue: string;
  readonly attempt: number;
  readonly readyAt: number;
  readonly schedule: string | null;
  readonly scheduledFor: number | null;
  readonly workflowId: number | null;
  readonly payload: unknown;
  readonly carry: unknown;
  readonly saveCarry = (carry: unknown): void => this.#run.saveCarry(carry);
  readonly progress = (value: Progress): void => this.#run.report(value);
  readonly #run: RunSource;

  constructor(run: RunSource, { payload, carry }: Decoded<unknown, unknown>) {
    const { claim } = run;
    this.#run = run;
    this.jobId = claim.jobId;
    this.runId = claim.runId;
    this.queue = claim.queue;
    this.attempt = claim.attempt;
    this.readyAt = claim.runAt;
    this.schedule = claim.schedule;
    this.scheduledFor = claim.scheduledFor;
    this.workflowId = claim.workflowId;
    this.payload = payload;
    this.carry = carry;
  }

  get steps(): Record<string, unknown> {
    return this.#run.steps;
  }

  get signal(): AbortSignal {
    return this.#run.signal;
  }
}
