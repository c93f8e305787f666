import { setTimeout as sleep } from 'node:timers/promises';
import { methods, type Method } from '@lull/core/internal/contract';
import type { Backend } from '@lull/core/internal/host';

// A busy queue has news ten times a second, and a panel redraws its menu at each change.
const AT_MOST_EVERY_MS = 500;

/** Calls `refresh` whenever the answer to `method` may have changed, one call at a time. At rest it holds no timer. */
export function follow(backend: Backend, method: Method, refresh: () => Promise<void>): void {
  const reads: readonly string[] = methods[method].reads;
  let stale = false;
  let refreshing = false;

  async function catchUp(): Promise<void> {
    refreshing = true;
    while (stale) {
      stale = false;
      // An engine that cannot answer is replaced, and that is news of every topic.
      await refresh().catch(() => {});
      await sleep(AT_MOST_EVERY_MS);
    }
    refreshing = false;
  }

  backend.subscribe((topics) => {
    stale ||= topics === 'all' || topics.some((topic) => reads.includes(topic));
    if (!refreshing) void catchUp();
  });
}
