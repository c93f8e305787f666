import { describeError } from '../contract/index.ts';
import type { TimerTask } from './timer-result.ts';

const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 30_000;

const tasks = new WeakSet<TimerTask>();

export const hasRetry = (task: TimerTask): boolean => tasks.has(task);

/**
 * Keeps an engine's timer from stalling. A throw becomes a retryable failure with backoff, and after the clock is set
 * back the task runs early, so it must be safe to run at any time.
 */
export function withRetry(task: TimerTask): TimerTask {
  let retryMs = FIRST_RETRY_MS;
  const run: TimerTask = async () => {
    try {
      const result = await task();
      retryMs = FIRST_RETRY_MS;
      return result;
    } catch (error) {
      const afterMs = retryMs;
      retryMs = Math.min(retryMs * 2, LONGEST_RETRY_MS);
      return {
        outcome: 'retryable-failure',
        error: describeError(error),
        thrown: error,
        next: { type: 'retry', afterMs },
      };
    }
  };
  tasks.add(run);
  return run;
}
