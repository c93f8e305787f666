import { MINUTE, SECOND } from '../contract/index.ts';

export interface Backoff {
  /** The wait after the first failure, 20 s by default. Each later one is twice as long. */
  firstMs: number;
  /** 10 min by default, or `firstMs` if that is longer. */
  longestMs: number;
  /** Shortens each wait by up to half, so that jobs that failed together are not retried together. */
  jitter: boolean;
}

/** A deterministic hash of the arguments, in [0, 1). */
export function stableFraction(a: number, b: number): number {
  let hash = Math.imul(a | 0, 0x9e3779b1) ^ Math.imul(b | 0, 0x85ebca77);
  hash = Math.imul(hash ^ (hash >>> 16), 0x7feb352d);
  hash = Math.imul(hash ^ (hash >>> 15), 0x846ca68b);
  return ((hash ^ (hash >>> 16)) >>> 0) / 2 ** 32;
}

/** How long a job waits after its `attempt`-th attempt failed. Never zero, or a drain could spin on it. */
export function backoffMs(backoff: Partial<Backoff>, jobId: number, attempt: number): number {
  const { firstMs = 20 * SECOND, longestMs = Math.max(10 * MINUTE, firstMs), jitter = true } = backoff;
  const full = Math.min(firstMs * 2 ** Math.min(attempt - 1, 64), longestMs);
  return Math.max(1, Math.ceil(jitter ? full * (1 - stableFraction(jobId, attempt) / 2) : full));
}
