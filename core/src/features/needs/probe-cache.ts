import { isNeedCostly, MINUTE, SECOND, type Need } from '../../contract/index.ts';
import type { Finding } from './probe.ts';

const MAX_TOOK_MS = 30 * SECOND;
const PRUNE_FROM_SIZE = 5000;

export interface ProbeResult extends Finding {
  at: number;
  tookMs: number;
  /** When `met` last changed. */
  since: number;
  /** It still explains a wait, but no job may start on it. */
  isExpired: boolean;
}

/** Whether a need is watched during the run does not change its answer. */
export const keyOf = (need: Need): string => JSON.stringify({ ...need, during: undefined });

/** The latest probe result of each distinct need. */
export class ProbeCache {
  readonly #results = new Map<string, ProbeResult>();
  #pruneAtSize = PRUNE_FROM_SIZE;

  get(key: string): ProbeResult | undefined {
    return this.#results.get(key);
  }

  /** Returns whether the finding differs from the one before it. */
  record(key: string, finding: Finding, startedAt: number, at: number): boolean {
    const before = this.#results.get(key);
    if (this.#results.size >= this.#pruneAtSize) this.#prune(at);
    this.#results.set(key, {
      ...finding,
      at,
      // Capped, because the computer may have slept during the probe.
      tookMs: Math.min(Math.max(0, at - startedAt), MAX_TOOK_MS),
      since: before?.met === finding.met ? Math.min(before.since, at) : at,
      isExpired: false,
    });
    return (
      before?.met !== finding.met ||
      before.problem !== finding.problem ||
      before.reading !== finding.reading ||
      before.hungMount !== finding.hungMount
    );
  }

  expire(key: string): void {
    const result = this.#results.get(key);
    if (result) result.isExpired = true;
  }

  /** A cheap need that was unmet still explains its jobs' wait. A costly one must be probed as if for the first time. */
  clear(): void {
    for (const [key, result] of this.#results) {
      if (result.met || isNeedCostly(JSON.parse(key) as Need)) this.#results.delete(key);
      else result.isExpired = true;
    }
  }

  /** A need that a job still waits for is probed again and again, so an old result is one that nothing uses. */
  #prune(now: number): void {
    for (const [key, { met, at }] of this.#results)
      if (Math.abs(now - at) > (met ? MINUTE : 30 * MINUTE)) this.#results.delete(key);
    this.#pruneAtSize = Math.max(PRUNE_FROM_SIZE, 2 * this.#results.size);
  }
}
