import type { RunOutcome } from '../contract/index.ts';
import type { QueueRow } from './queues.ts';

/** Someone who wants jobs run: a drain, or the host's standing order. Demands share each queue's slots. */
export interface Demand {
  accepts(queue: QueueRow): boolean;
  /** How many more jobs it wants claimed now. */
  allowance(now: number): number;
  started?(): void;
  /** `outcome` is null when the run was taken back, or left for another engine. */
  ended?(jobId: number, outcome: RunOutcome | null): void;
  /** A step has been committed. Answers whether the demand is over. */
  stepped?(now: number): boolean;
  /** A step could not be committed. Answers whether the demand is over. */
  failed(error: unknown): boolean;
}
