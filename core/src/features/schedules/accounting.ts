import type { MissReason } from '../../contract/index.ts';
import type { ScheduleContext } from './context.ts';
import { calendarOf, startingAt } from './cron/calendar.ts';
import { REBOOT } from './cron/cron.ts';
import { fire, firedWithin, hasUnfinishedJob } from './firings.ts';
import { recordMiss, withdrawMisses } from './ledger.ts';
import { planCatchUp, toRanges, type CatchUpPolicy, type Skipped } from './plan.ts';
import { setNextOccurrence, isReadable, moveToZone } from './position.ts';
import { overlapOf, policyOf, saveSchedule, type ScheduleRow } from './store.ts';

export interface Account {
  schedule: ScheduleRow;
  fired: number;
  missed: number;
}

/** A schedule that can no longer be read still runs the occurrence it was due for. */
const LAST_RUN: CatchUpPolicy = { catchUp: 'latest', windowMs: Infinity, catchUpMax: 1 };

function dueAt({ machine }: ScheduleContext, row: ScheduleRow, now: number): number | null {
  if (row.state !== 'active') return null;
  if (row.cron === REBOOT)
    return machine.isCurrentBoot(row.accountedBoot) ? null : Math.min(machine.boot().at, now);
  if (row.nextAt === null || row.nextAt > now) return null;
  // A clock that started in 1970 and was then corrected must not invent misses from before the schedule's time.
  const reachesBack = row.nextAt < row.timedSince && row.timedSince <= now && isReadable(row);
  return reachesBack ? calendarOf(row.cron, row.zone).next(row.timedSince) : row.nextAt;
}

function rewind(context: ScheduleContext, row: ScheduleRow, now: number): ScheduleRow {
  withdrawMisses(context, row.id, now);
  // A boot that is still to be accounted for stays so.
  return {
    ...setNextOccurrence(context, row, now),
    accountedBoot: row.accountedBoot,
    watchedSince: Math.min(row.watchedSince, now),
  };
}

function settleDue(
  context: ScheduleContext,
  row: ScheduleRow,
  due: number,
  now: number,
  withheld?: MissReason,
): Omit<Account, 'schedule'> {
  const own = isReadable(row) ? calendarOf(row.cron, row.zone) : null;
  const calendar = startingAt(due, own ?? undefined);
  const plan = planCatchUp(calendar, own ? policyOf(row.settings) : LAST_RUN, {
    due,
    now,
    graceMs: context.graceMs,
  });
  const alreadyFired = firedWithin(context, row.id, due, now);
  const wanted = plan.runs.filter((occurrence) => !alreadyFired.has(occurrence));

  const room = withheld
    ? 0
    : overlapOf(context, row) !== 'skip'
      ? Infinity
      : Number(!hasUnfinishedJob(context, row.name));
  const runs = wanted.slice(Math.max(0, wanted.length - room));
  const firstRefused = runs.length < wanted.length ? wanted[0] : undefined;
  const refused: Skipped[] =
    firstRefused === undefined
      ? []
      : [{ reason: withheld ?? 'overlap', from: firstRefused, to: (runs[0] ?? now + 1) - 1 }];

  const skipped = [...plan.skipped, ...refused];
  const gaps = skipped.length > 0 ? context.presence.gaps(due, now) : [];
  const ranges = skipped.flatMap((stretch) => toRanges(calendar, stretch, gaps, alreadyFired));
  for (const range of ranges) recordMiss(context, row, own, range);
  for (const occurrence of runs) fire(context, row, occurrence);
  return { fired: runs.length, missed: ranges.reduce((sum, range) => sum + range.count, 0) };
}

/**
 * Accounts for each of a schedule's occurrences up to now, as fired or as missed, and sets its next time.
 * `stored` must have been read in the caller's transaction. With `withheld`, nothing fires, for that reason.
 */
export function account(
  context: ScheduleContext,
  stored: ScheduleRow,
  withheld?: 'edited' | 'paused',
): Account {
  const now = context.now();
  let row = stored.accountedAt > now ? rewind(context, stored, now) : stored;
  let counts = { fired: 0, missed: 0 };
  const due = dueAt(context, row, now);
  if (due !== null) {
    if (due <= now) counts = settleDue(context, row, due, now, withheld);
    row = setNextOccurrence(context, { ...row, lastError: null }, now);
  }
  const zone = row.settings.tz ?? context.machine.zone();
  if (zone !== row.zone) row = moveToZone(context, row, zone, now);
  if (row !== stored) saveSchedule(context, row);
  return { schedule: row, ...counts };
}
