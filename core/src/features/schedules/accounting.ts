import type { MissReason } from '../../contract/index.ts';
import { startingAt } from './calendar/calendar.ts';
import { zoneFor, type ScheduleContext } from './context.ts';
import { fire, firedWithin, hasUnfinishedJob } from './firings.ts';
import { recordMiss, withdrawMisses } from './ledger.ts';
import { moveToZone, setNextOccurrence } from './next-occurrence.ts';
import { planCatchUp, toRanges, type CatchUpPolicy, type Skipped } from './plan.ts';
import { overlapOf, policyOf, saveSchedule, type ScheduleRow } from './store.ts';
import { tryCalendarOf, tryParseTiming } from './timings/stored.ts';

interface Accounted {
  schedule: ScheduleRow;
  fired: number;
  missed: number;
}

/** A schedule whose timing is no longer valid still runs the occurrence that was due. */
const LAST_RUN: CatchUpPolicy = { catchUp: 'latest', windowMs: Infinity, catchUpMax: 1 };

/** The first occurrence that is not accounted for, or null if nothing is due. */
export function dueAt({ machine }: ScheduleContext, row: ScheduleRow, now: number): number | null {
  const { state, nextAt, timedSince, accountedBoot } = row;
  if (state !== 'active') return null;
  if (nextAt === null)
    return tryParseTiming(row.expression)?.eventAt?.({ machine, accountedBoot, now }) ?? null;
  if (nextAt > now) return null;
  // A clock that started in 1970 and was then corrected must not produce misses from before the timing was set.
  const calendar = nextAt < timedSince && timedSince <= now ? tryCalendarOf(row) : null;
  return calendar ? calendar.next(timedSince) : nextAt;
}

/** Handles a clock that was set back. */
function rewind(context: ScheduleContext, row: ScheduleRow, now: number): ScheduleRow {
  withdrawMisses(context, row.id, now);
  // The old boot is kept, or a boot that is not yet accounted for would never fire.
  return {
    ...setNextOccurrence(context, row, now),
    accountedBoot: row.accountedBoot,
    watchedSince: Math.min(row.watchedSince, now),
  };
}

function fireOrRecordMissed(
  context: ScheduleContext,
  row: ScheduleRow,
  due: number,
  now: number,
  skipReason?: MissReason,
): Omit<Accounted, 'schedule'> {
  const own = tryCalendarOf(row);
  const calendar = startingAt(due, own ?? undefined);
  const plan = planCatchUp(calendar, own ? policyOf(row.settings) : LAST_RUN, {
    due,
    now,
    graceMs: context.graceMs,
  });
  const alreadyFired = firedWithin(context, row.id, due, now);
  const wanted = plan.runs.filter((occurrence) => !alreadyFired.has(occurrence));

  const maxRuns = skipReason
    ? 0
    : overlapOf(context, row) !== 'skip'
      ? Infinity
      : Number(!hasUnfinishedJob(context, row));
  const runs = wanted.slice(Math.max(0, wanted.length - maxRuns));
  const firstRefused = runs.length < wanted.length ? wanted[0] : undefined;
  const refused: Skipped[] =
    firstRefused === undefined
      ? []
      : [{ reason: skipReason ?? 'overlap', from: firstRefused, to: (runs[0] ?? now + 1) - 1 }];

  const skipped = [...plan.skipped, ...refused];
  const gaps = skipped.length > 0 ? context.presence.gaps(due, now) : [];
  const ranges = skipped.flatMap((period) => toRanges(calendar, period, gaps, alreadyFired));
  for (const range of ranges) recordMiss(context, row, own, range);
  for (const occurrence of runs) fire(context, row, occurrence);
  return { fired: runs.length, missed: ranges.reduce((sum, range) => sum + range.count, 0) };
}

/**
 * Accounts for each of a schedule's occurrences up to now, as fired or as missed, and sets its next time.
 * `stored` must have been read in the caller's transaction. With `skipReason`, nothing fires and that reason is recorded.
 */
export function account(
  context: ScheduleContext,
  stored: ScheduleRow,
  skipReason?: 'edited' | 'paused',
): Accounted {
  const now = context.now();
  let row = stored.accountedAt > now ? rewind(context, stored, now) : stored;
  let counts = { fired: 0, missed: 0 };
  const due = dueAt(context, row, now);
  if (due !== null) {
    if (due <= now) counts = fireOrRecordMissed(context, row, due, now, skipReason);
    row = setNextOccurrence(context, { ...row, lastError: null }, now);
  }
  const zone = zoneFor(context, row.settings);
  if (zone !== row.zone) row = moveToZone(context, row, zone, now);
  if (row !== stored) saveSchedule(context, row);
  return { schedule: row, ...counts };
}
