import { DAY, SECOND } from '../../contract/index.ts';
import type { Outcome } from '../../queue/outcome.ts';

/** `Retry-After` is a number of seconds or a date. The wait is capped at a day. */
function readRetryAfter(header: string | undefined, now: number): number | undefined {
  if (!header) return undefined;
  const afterMs = /^\d+$/.test(header)
    ? Number(header) * SECOND
    : /[a-z]/i.test(header)
      ? Date.parse(header) - now
      : NaN;
  return Number.isNaN(afterMs) ? undefined : Math.min(Math.max(afterMs, SECOND), DAY);
}

export function responseOutcome(
  status: number,
  retryAfter: string | undefined,
  reason: string,
  now: number,
): Outcome {
  if (status >= 200 && status < 300) return { type: 'done' };
  if (status !== 408 && status !== 429 && status < 500) return { type: 'abandon', reason };
  const afterMs = readRetryAfter(retryAfter, now);
  return { type: 'retry', reason, ...(afterMs !== undefined && { afterMs }) };
}

export function isSafeMethod(method: string): boolean {
  return method === 'GET' || method === 'HEAD';
}
