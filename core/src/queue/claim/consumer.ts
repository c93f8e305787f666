import type { RunOutcome } from '../../contract/index.ts';
import type { QueueRow } from '../queue-row.ts';

/** Someone who wants jobs run: a drain, or the host's standing order. Demands share each queue's slots. */
export interface Consumer {
  /** Its jobs run on whatever an idle rule says. */
  readonly forcesRuns: boolean;
  /** It wants the queue's jobs that were ready by this time. Null when it wants none. */
  readyBy(queue: QueueRow, now: number): number | null;
  /** How many more jobs it wants claimed now. */
  claimLimit(now: number): number;
  /** Called in the transaction of the claim. A job that is `away` runs on a worker. */
  started?(queue: QueueRow, away: boolean): void;
  /** `outcome` is null when the run was taken back, or left for another engine. */
  ended?(jobId: number, outcome: RunOutcome | null, away?: boolean): void;
  /** A step has been committed. Answers whether the demand is over. */
  stepped?(now: number): boolean;
  /** A step could not be committed. Answers whether the demand is over. */
  failed(error: unknown): boolean;
}
