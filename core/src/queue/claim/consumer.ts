import type { RunOutcome } from '../../contract/index.ts';
import type { QueueRow } from '../queue-row.ts';

/** Asks the runner to run jobs: a drain, or a host that serves its queues. Consumers share each queue's slots. */
export interface Consumer {
  /** Whether its runs continue when an idle rule would pause or interrupt them. */
  readonly forcesRuns: boolean;
  /** The queue's jobs that were ready by the returned time may be claimed. Null means none may. */
  readyBy(queue: QueueRow, now: number): number | null;
  /** False if it leaves even the queue's jobs that were started by hand to others. */
  covers?(queue: QueueRow): boolean;
  /** How many more jobs may be claimed for it now. */
  claimLimit(now: number): number;
  /** Called for each claim, inside its transaction. `onWorker` means the job was handed to a remote worker. */
  started?(queue: QueueRow, onWorker: boolean, isForced?: boolean): void;
  /** Offers it a run that its queue's rules would stop. Returns true if it counts the run as its own from now on. */
  takeOver?(queue: QueueRow, run: { jobId: number; isPaused: boolean }): boolean;
  /** Called when one of its runs ends. `outcome` is null if the run had been reclaimed. */
  ended?(jobId: number, outcome: RunOutcome | null, how?: { onWorker?: boolean; byLapse?: boolean }): void;
  /** Called after each step of the runner commits. Returns true to remove the consumer. */
  stepped?(now: number): boolean;
  /** Called when a step of the runner fails. Returns true to remove the consumer. */
  failed(error: unknown): boolean;
}
