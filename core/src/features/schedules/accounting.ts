import type { MissReason } from '../../contract/index.ts';
import { hasRunOnArrival } from './arrivals.ts';
import { EMPTY_CALENDAR, startingAt } from './calendar/calendar.ts';
import { withInstants } from './calendar/merge.ts';
import { zoneFor, type ScheduleContext } from './context.ts';
import { recordBoot, takeEvents } from './due-events.ts';
import { findLatestRun, fire, firedWithin, hasUnfinishedJob } from './firings.ts';
import { recordMiss, withdrawMisses } from './ledger.ts';
import { moveToZone, setNextOccurrence } from './next-occurrence.ts';
import { maxRunsFor, planRuns, type Occurrence } from './plan-runs.ts';
import { planCatchUp, toRanges, type CatchUpPolicy, type Skipped } from './plan.ts';
import { replaceEarlierJobs } from './replacing.ts';
import {
  countEndsFromNow,
  findSinceOccurrence,
  gapEndOf,
  hasSinceTiming,
  isAtWork,
  updateSince,
} from './since.ts';
import { overlapOf, policyOf, requireSchedule, saveSchedule, type ScheduleRow } from './store.ts';
import { tryCalendarOf } from './timings/stored.ts';

interface Accounted {
  schedule: ScheduleRow;
  fired: number;
  missed: number;
}

/** A schedule whose timing is no longer valid still runs the occurrence that was due. */
const LAST_RUN: CatchUpPolicy = { catchUp: 'latest', windowMs: Infinity, catchUpMax: 1 };

/** The first occurrence of its calendars that is not accounted for, or null if none is due. */
function calendarDueAt(row: ScheduleRow, now: number): number | null {
  const { nextAt, timedSince } = row;
  if (nextAt === null || nextAt > now) return null;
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

/** Decides which of the occurrences that catch-up has chosen get a job. */
function chooseRuns(
  context: ScheduleContext,
  row: ScheduleRow,
  wanted: Occurrence[],
  now: number,
  skipReason?: MissReason,
): { runs: Occurrence[]; skipped: Skipped[] } {
  const [first] = wanted;
  if (!first) return { runs: [], skipped: [] };
  if (skipReason) return { runs: [], skipped: [{ reason: skipReason, from: first.at, to: now }] };
  // Only a least gap waits for a batch's pass. Without one, a new job joins the pass and takes the files that are new.
  const isBusy = row.settings.minGapMs ? isAtWork : hasUnfinishedJob;
  const overlap = overlapOf(context, row);
  const maxRuns = maxRunsFor(overlap, () => isBusy(context, row));
  const latestRun = row.settings.or ? findLatestRun(context, row) : null;
  const { runs, skipped } = planRuns(wanted, latestRun, maxRuns, (occurrence) =>
    hasRunOnArrival(context, row, occurrence),
  );
  const reasonFor = (reason: MissReason): MissReason =>
    overlap === 'replace' && reason === 'overlap' ? 'superseded' : reason;
  return { runs, skipped: skipped.map((period) => ({ ...period, reason: reasonFor(period.reason) })) };
}

/** `events` has the timing of each event under its instant. */
function fireOrRecordMissed(
  context: ScheduleContext,
  row: ScheduleRow,
  { calendarDue, events }: { calendarDue: number | null; events: Map<number, string> },
  now: number,
  skipReason?: MissReason,
): Omit<Accounted, 'schedule'> {
  const own = tryCalendarOf(row);
  const timed = calendarDue === null ? EMPTY_CALENDAR : startingAt(calendarDue, own ?? undefined);
  const calendar = withInstants(timed, [...events.keys()]);
  const due = calendar.next(-Infinity) ?? Infinity;
  if (due > now) return { fired: 0, missed: 0 };
  const timingAt = (at: number): string | null => events.get(at) ?? null;

  const plan =
    now < gapEndOf(row, now)
      ? { runs: [], skipped: [{ reason: 'min-gap' as const, from: due, to: now }] }
      : planCatchUp(calendar, own ? policyOf(row.settings) : LAST_RUN, {
          due,
          now,
          graceMs: context.graceMs,
        });
  const alreadyFired = firedWithin(context, row.id, due, now);
  const wanted = plan.runs.filter((at) => !alreadyFired.has(at)).map((at) => ({ at, timing: timingAt(at) }));
  const { runs, skipped: refused } = chooseRuns(context, row, wanted, now, skipReason);

  const skipped = [...plan.skipped, ...refused];
  const gaps = skipped.length > 0 ? context.presence.gaps(due, now) : [];
  const ranges = skipped.flatMap((period) => toRanges(calendar, period, gaps, alreadyFired, events.keys()));
  for (const range of ranges) recordMiss(context, row, own, range, timingAt(range.first));
  for (const occurrence of runs) fire(context, row, occurrence);
  if (runs[0] && row.settings.overlap === 'replace' && overlapOf(context, row) === 'replace')
    replaceEarlierJobs(context, row, runs[0].at);
  return { fired: runs.length, missed: ranges.reduce((sum, range) => sum + range.count, 0) };
}

/** It comes after the schedule's other timings, because a run of theirs is the run that it was waiting for. */
function fireSince(context: ScheduleContext, row: ScheduleRow, now: number): number {
  const occurrence = findSinceOccurrence(context, row);
  if (!occurrence || occurrence.at > now) {
    updateSince(context, row.id);
    return 0;
  }
  fire(context, row, occurrence);
  if (row.lastError !== null) saveSchedule(context, { ...row, lastError: null });
  return 1;
}

/**
 * Accounts for each of a schedule's occurrences up to now, as fired or as missed, and sets its next time.
 * `stored` must have been read in the caller's transaction. With `skipReason`, nothing fires and that reason is recorded,
 * but for a `since` timing, which stays due.
 */
export function account(
  context: ScheduleContext,
  stored: ScheduleRow,
  skipReason?: 'edited' | 'paused',
): Accounted {
  const now = context.now();
  let row = stored;
  if ((row.endedAt ?? now) > now) {
    countEndsFromNow(context, now, row.id);
    row = requireSchedule(context, row.name);
  }
  if (row.accountedAt > now) row = rewind(context, row, now);
  let counts = { fired: 0, missed: 0 };
  row = recordBoot(context, row, now);
  const calendarDue = calendarDueAt(row, now);
  // A restore pauses a schedule without accounting for it.
  const events =
    row.state === 'active' || skipReason ? takeEvents(context, row, now) : new Map<number, string>();
  if (calendarDue !== null || events.size > 0) {
    counts = fireOrRecordMissed(context, row, { calendarDue, events }, now, skipReason);
    const next = setNextOccurrence(context, { ...row, lastError: null }, now);
    // An event leaves the calendar's next time, which a change of zone may have put off.
    row = calendarDue === null && next.state === 'active' ? { ...next, nextAt: row.nextAt } : next;
  }
  const zone = zoneFor(context, row.settings);
  if (zone !== row.zone) row = moveToZone(context, row, zone, now);
  if (row !== stored) saveSchedule(context, row);
  if (!skipReason && (row.sinceAt !== null || hasSinceTiming(row)))
    counts.fired += fireSince(context, row, now);
  return { schedule: row, ...counts };
}
