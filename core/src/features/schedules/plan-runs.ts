import type { MissReason, Overlap } from '../../contract/index.ts';
import { ONE_RUN_WITHIN_MS } from './calendar/merge.ts';
import type { Skipped } from './plan.ts';

/** One time at which a schedule is due. `timing` is that of an event or a `since`, and null for a calendar. */
export interface Occurrence {
  at: number;
  timing: string | null;
}

/** The schedule's latest firing: when it was given a job, and when that started. */
export interface LatestRun {
  timing: string | null;
  times: number[];
  /** It has already failed, or was skipped or cancelled. */
  isUndone: boolean;
}

/** The event may be the very thing that a run lacked, as the network is just after a wake, so it is not merged into a failure. */
function isMergedInto(run: LatestRun, { at, timing }: Occurrence): boolean {
  if (run.timing === timing || (run.isUndone && timing !== null)) return false;
  return run.times.some((time) => Math.abs(at - time) < ONE_RUN_WITHIN_MS);
}

/** How many of the occurrences that are due together may run. Under `replace`, each would replace the one before it. */
export function maxRunsFor(overlap: Overlap, isBusy: () => boolean): number {
  return overlap === 'skip' ? Number(!isBusy()) : overlap === 'replace' ? 1 : Infinity;
}

/**
 * Decides which of the occurrences that catch-up has chosen get a job. One that is within a minute of another timing's
 * run is merged into that, as is one that `hasRun` already, and of the rest the latest `maxRuns` run.
 */
export function planRuns(
  wanted: Occurrence[],
  latestRun: LatestRun | null,
  maxRuns: number,
  hasRun: (occurrence: Occurrence) => boolean = () => false,
): { runs: Occurrence[]; skipped: Skipped[] } {
  let before = latestRun;
  const apart = wanted.filter((occurrence) => {
    if (hasRun(occurrence) || (before && isMergedInto(before, occurrence))) return false;
    before = { timing: occurrence.timing, times: [occurrence.at], isUndone: false };
    return true;
  });
  const runs = apart.slice(Math.max(0, apart.length - maxRuns));

  const skipped: Skipped[] = [];
  let earlier: MissReason | null = null;
  for (const occurrence of wanted) {
    const reason = runs.includes(occurrence) ? null : apart.includes(occurrence) ? 'overlap' : 'merged';
    const from = reason !== null && reason === earlier ? skipped.pop()?.from : undefined;
    if (reason) skipped.push({ reason, from: from ?? occurrence.at, to: occurrence.at });
    earlier = reason;
  }
  return { runs, skipped };
}
