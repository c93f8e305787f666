import { SECOND } from '../../contract/index.ts';
import type { QueueContext } from '../context.ts';
import type { QueueRow } from '../queue-row.ts';
import { countJobs } from '../store/backlog.ts';
import { countStarts, rateAllowance, rateWaitMs } from '../store/rates.ts';

/** Timeouts stand still while a laptop sleeps, and nothing announces that another process has changed a rate. */
const MAX_WAIT_MS = 15 * SECOND;

/**
 * Keeps a runner's claims within each queue's rate, and wakes it when the next start is allowed. A run counts from its
 * claim until a period after it has really begun, or those held up by a slow profile or disk would begin together.
 */
export class RateLimiter {
  readonly #context: QueueContext;
  readonly #wake: () => void;
  /** By run id. A run leaves once a step has stored that it has begun. */
  readonly #starting = new Map<number, { queue: string; hasBegun: boolean }>();
  /** What the step under way has claimed, and the queues of which it could have claimed more. */
  #claimed: { queue: string; runId: number }[] = [];
  #usedUp = new Set<QueueRow>();
  #cancelWake: (() => void) | undefined;

  constructor(context: QueueContext, wake: () => void) {
    this.#context = context;
    this.#wake = wake;
  }

  /** Call inside a step's transaction, before its claims. */
  beforeClaims(queues: QueueRow[]): void {
    this.#claimed = [];
    this.#usedUp.clear();
    if (this.#starting.size === 0) return;
    for (const queue of queues) {
      const runIds = [...this.#starting].flatMap(([runId, run]) => (run.queue === queue.name ? runId : []));
      countStarts(this.#context, queue, runIds);
    }
  }

  /** How many jobs of the queue may be claimed. If none, the runner is woken when one may. */
  allowance(queue: QueueRow): number {
    const allowed = rateAllowance(this.#context, queue);
    if (allowed === 0) this.#usedUp.add(queue);
    return allowed;
  }

  /** Call with every claim, also one that overrides the rate. */
  count(queue: QueueRow, claims: { runId: number }[]): void {
    if (queue.rate === null || claims.length === 0) return;
    const runIds = claims.map(({ runId }) => runId);
    countStarts(this.#context, queue, runIds);
    this.#claimed.push(...runIds.map((runId) => ({ queue: queue.name, runId })));
    this.allowance(queue);
  }

  /** Call once the step is committed. */
  afterCommit(): void {
    for (const [runId, { hasBegun }] of this.#starting) if (hasBegun) this.#starting.delete(runId);
    for (const { queue, runId } of this.#claimed) this.#starting.set(runId, { queue, hasBegun: false });
    this.stopWaiting();
    if (this.#usedUp.size === 0) return;
    const waits = [...this.#usedUp]
      .filter(({ name }) => countJobs(this.#context, name).pending > 0)
      .map((queue) => Math.max(1, rateWaitMs(this.#context, queue)));
    if (waits.length > 0)
      this.#cancelWake = this.#context.clock.after(Math.min(...waits, MAX_WAIT_MS), this.#wake);
  }

  /** Call when a run's work has begun, or the run has ended. Only the first call counts. */
  noteBegun(runId: number): void {
    const run = this.#starting.get(runId);
    if (!run || run.hasBegun) return;
    run.hasBegun = true;
    this.#wake();
  }

  /** A timeout that is left would keep a program that uses the library from exiting. */
  stopWaiting(): void {
    this.#cancelWake?.();
    this.#cancelWake = undefined;
  }
}
