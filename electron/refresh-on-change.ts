import { setTimeout as sleep } from 'node:timers/promises';
import { methods, type Method } from '@lull/core/internal/contract';
import type { Backend } from '@lull/core/internal/host';

// A busy queue changes ten times a second, and the desktop's panel redraws the tray menu on each change.
const MIN_INTERVAL_MS = 500;

/**
 * Calls `refresh` whenever the result of `method` may have changed, one call at a time. Holds no timer
 * while idle.
 */
export function refreshOnChange(backend: Backend, method: Method, refresh: () => Promise<void>): void {
  const reads: readonly string[] = methods[method].reads;
  let stale = false;
  let refreshing = false;

  async function refreshWhileStale(): Promise<void> {
    refreshing = true;
    while (stale) {
      stale = false;
      // An unreachable engine is replaced, which reports every topic as changed, so a failed refresh is retried.
      await refresh().catch(() => {});
      await sleep(MIN_INTERVAL_MS);
    }
    refreshing = false;
  }

  backend.subscribe((topics) => {
    stale ||= topics === 'all' || topics.some((topic) => reads.includes(topic));
    if (!refreshing) void refreshWhileStale();
  });
}
