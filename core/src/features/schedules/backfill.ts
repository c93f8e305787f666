import { setImmediate as nextTurn } from 'node:timers/promises';
import { formatCount, formatTime, LullError, MAX_BACKFILL, toIso } from '../../contract/index.ts';
import { listLatest, listWithin, type Calendar } from './calendar/calendar.ts';
import { zoneFor, type ScheduleContext } from './context.ts';
import { fire, hasFired, hasFiredInAnyZone } from './firings.ts';
import { calendarOfMiss, selectMisses } from './ledger.ts';
import { requireSchedule, type ScheduleRow } from './store.ts';
import { calendarOf } from './timings/stored.ts';

const RUNS_PER_TRANSACTION = 100;

export interface RunsAdded {
  added: number;
  /** Occurrences that had run already. */
  skipped: number;
}

function listUpToLimit(calendar: Calendar, from: number, to: number): number[] {
  const occurrences = listWithin(calendar, from, to, MAX_BACKFILL + 1);
  if (occurrences.length <= MAX_BACKFILL) return occurrences;
  const message = `That is more than ${formatCount(MAX_BACKFILL)} runs.`;
  throw new LullError('invalid', message, 'Backfill a shorter time, or run only the latest few.');
}

/** A miss stays in the ledger, marked as made up. */
function addRun(context: ScheduleContext, schedule: ScheduleRow, occurrence: number): void {
  const nearest = selectMisses(
    context,
    'schedule_id = ? AND last >= ? ORDER BY last LIMIT 1',
    schedule.id,
    occurrence,
  );
  const miss = nearest.find((range) => calendarOfMiss(range).next(occurrence - 1) === occurrence);
  fire(context, schedule, occurrence, miss !== undefined);
  if (!miss) return;
  context.catalog.sql('UPDATE misses SET made_up = made_up + 1 WHERE id = ?').run(miss.id);
  context.catalog.mark('missed');
}

async function addRuns(
  context: ScheduleContext,
  { name, zone }: { name: string; zone: string },
  occurrences: number[],
  dryRun = false,
): Promise<RunsAdded> {
  let added = 0;
  for (let from = 0; from < occurrences.length; from += RUNS_PER_TRANSACTION) {
    if (from > 0) await nextTurn();
    added += context.catalog.transact(() => {
      const schedule = { ...requireSchedule(context, name), zone };
      const fresh = occurrences
        .slice(from, from + RUNS_PER_TRANSACTION)
        .filter((at) => !hasFired(context, schedule, at) && !hasFiredInAnyZone(context, schedule, at));
      if (!dryRun) for (const occurrence of fresh) addRun(context, schedule, occurrence);
      return fresh.length;
    });
  }
  return { added, skipped: occurrences.length - added };
}

/** Adds a run for each past occurrence from `from` to `to`, both included, that has not had one. */
export async function backfill(
  context: ScheduleContext,
  name: string,
  { from, to, dryRun }: { from: number; to: number; dryRun?: boolean | undefined },
): Promise<RunsAdded> {
  const { expression, anchor, settings, prunedThrough } = requireSchedule(context, name);
  const now = context.now();
  if (from > to) throw new LullError('invalid', 'The backfill ends before it begins.', 'Swap the two times.');
  if (from > now) {
    throw new LullError(
      'invalid',
      `The backfill begins in the future, at ${formatTime(toIso(from))}.`,
      'Give a past date and time.',
    );
  }
  if (prunedThrough !== null && from <= prunedThrough) {
    const message = `Lull no longer knows which occurrences ran up to ${formatTime(toIso(prunedThrough))}.`;
    throw new LullError('conflict', message, 'Begin the backfill after that.');
  }
  const zone = zoneFor(context, settings);
  const occurrences = listUpToLimit(calendarOf({ expression, zone, anchor }), from, Math.min(to, now));
  return addRuns(context, { name, zone }, occurrences, dryRun);
}

/** Adds a run for each occurrence of a missed range, or of its `latest` few, that has not had one. */
export async function makeUp(
  context: ScheduleContext,
  missId: number,
  latest = Infinity,
): Promise<RunsAdded> {
  const [miss] = selectMisses(context, 'misses.id = ?', missId);
  if (!miss)
    throw new LullError('not-found', `There is no missed range ${missId}.`, 'To list them: lull missed');
  const calendar = calendarOfMiss(miss);
  const occurrences =
    latest <= MAX_BACKFILL
      ? listLatest(calendar, miss.first, miss.last, latest)
      : listUpToLimit(calendar, miss.first, miss.last);
  return addRuns(context, { name: miss.schedule, zone: miss.zone }, occurrences);
}
