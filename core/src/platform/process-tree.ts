import { KILL_AFTER_MS, tryOr } from '../contract/index.ts';
import { delay, startStopwatch, type Clock } from '../timers/clock.ts';
import type { ProcessId } from './base/process-listing.ts';
import { signal } from './base/signal.ts';
import { platform } from './current.ts';
import { TreeSearch, type ProcessTree } from './tree-search.ts';

const POLL_MS = 50;
/** Listing the processes is not free, so a long clean-up is looked at less often. */
const SLOW_POLL = { afterMs: 10_000, everyMs: 500 };
/** How long KILL is given to work. */
const KILL_MS = 5000;
/** How long a doubt is given to clear, once there is nothing left to signal. */
const RECHECK_MS = 2000;

interface EndingTree extends ProcessTree {
  /** The processes that have had their TERM. Many programs take a second one as an order to skip their clean-up. */
  terminated?: number[] | undefined;
}

/** What may remain of a run that was ended. */
export interface Leftovers {
  /** The processes that survived KILL. */
  survivors: number[];
  /** Why there may be others. Null if there are none. */
  unchecked: string | null;
  /** Set if processes were still there so long after TERM, and were killed. */
  killedAfterMs?: number | undefined;
}

/**
 * Stops a running leader's session and descendants, and returns a function that continues them. Null where the
 * system cannot. A daemon that has left the run, such as an SSH agent, keeps running: other programs may be using it.
 */
export function pauseTree(leader: ProcessId): (() => void) | null {
  const search = new TreeSearch({ leader, marker: null, isOwnChild: true });
  return platform.pauseGroup?.(leader.pid, () => search.look().targets) ?? null;
}

/** Sends TERM to a run's processes, then KILL after `killAfterMs` or once `hurry` aborts. It never rejects. */
export async function endTree(
  tree: EndingTree,
  clock: Clock,
  killAfterMs = KILL_AFTER_MS,
  hurry?: AbortSignal,
): Promise<Leftovers> {
  const { marker } = tree;
  const container = (marker !== null && tryOr(() => platform.containers?.find(marker), null)) || null;
  let graceMs = platform.terminatesGracefully ? killAfterMs : 0;
  const search = new TreeSearch(tree, container);
  let seen = search.look();
  let sinceTermMs: number | null = null;
  let readSinceTerm = (): number => 0;
  let recheckedMs = 0;
  let killedAfterMs: number | undefined;
  while (
    seen.targets.length > 0 ? (sinceTermMs ?? 0) < graceMs + KILL_MS : seen.doubt && recheckedMs < RECHECK_MS
  ) {
    if (sinceTermMs === null && seen.targets.length > 0) {
      // Only these get TERM, because the processes that they start from now on are part of their clean-up.
      for (const id of seen.targets) if (!tree.terminated?.includes(id)) platform.terminate(id);
      sinceTermMs = 0;
      readSinceTerm = startStopwatch(clock);
    }
    if (hurry?.aborted) graceMs = Math.min(graceMs, sinceTermMs ?? 0);
    if ((sinceTermMs ?? 0) >= graceMs) {
      if (graceMs > 0 && seen.targets.length > 0) killedAfterMs ??= graceMs;
      tryOr(() => container?.kill(), null);
      for (const id of seen.targets) signal(id, 'SIGKILL');
    }
    const stepMs = (sinceTermMs ?? 0) < SLOW_POLL.afterMs ? POLL_MS : SLOW_POLL.everyMs;
    await delay(clock, stepMs);
    // On a busy machine a look takes longer than a step, so the wait for KILL goes by the clock. The wait after it goes
    // by steps, or a stall of this process would make survivors of processes that were never sent KILL.
    if (sinceTermMs !== null)
      sinceTermMs = Math.max(sinceTermMs + stepMs, Math.min(readSinceTerm(), graceMs));
    if (seen.targets.length === 0) recheckedMs += stepMs;
    seen = search.look();
  }
  container?.release();
  return { survivors: seen.targets.filter((id) => id > 0), unchecked: seen.doubt, killedAfterMs };
}
