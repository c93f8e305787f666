import { MINUTE, SECOND } from '../../contract/index.ts';

const FIRST_DELAY_MS = 2 * SECOND;
const MAX_DELAY_MS = 5 * MINUTE;
/** Longer than the longest delay, or a need that never stops flapping would be forgiven each time. */
const FORGET_AFTER_MS = 15 * MINUTE;

/** Counts each job's recent lapses, so that a need which flaps stops and starts its job less and less often. */
export class Lapses {
  readonly #byJob = new Map<number, { count: number; at: number }>();

  /** Returns how long the job must now stay stopped: no time after a first lapse, and twice as long after each next. */
  record(jobId: number, now: number): number {
    for (const [id, { at }] of this.#byJob) if (now - at > FORGET_AFTER_MS) this.#byJob.delete(id);
    const earlier = this.#byJob.get(jobId)?.count ?? 0;
    this.#byJob.set(jobId, { count: earlier + 1, at: now });
    return earlier === 0 ? 0 : Math.min(FIRST_DELAY_MS * 2 ** (earlier - 1), MAX_DELAY_MS);
  }
}
