import { describeError } from '../contract/index.ts';
import type { TimerTask } from './timer-result.ts';

const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 30_000;

/** Makes a throw a retryable failure with backoff, so that a full disk cannot stop an engine's timer for good. */
export function persistent(task: TimerTask): TimerTask {
  let retryMs = FIRST_RETRY_MS;
  return async () => {
    try {
      const result = await task();
      retryMs = FIRST_RETRY_MS;
      return result;
    } catch (error) {
      const afterMs = retryMs;
      retryMs = Math.min(retryMs * 2, LONGEST_RETRY_MS);
      return { outcome: 'retryable-failure', error: describeError(error), next: { type: 'retry', afterMs } };
    }
  };
}
