import { setImmediate as nextTurn } from 'node:timers/promises';
import {
  formatCount,
  formatZonedTime,
  LullError,
  MAX_BACKFILL,
  toIso,
  type Output,
} from '../../contract/index.ts';
import { moveDependents } from '../../queue/store/dependents.ts';
import { lastWithin, listWithin, type Calendar } from './calendar/calendar.ts';
import { zoneFor, type ScheduleContext } from './context.ts';
import { warnOfDaysRun } from './days-run.ts';
import { findFiring, fire, isUndone, listFiringsInAnyZone, startJob, type Firing } from './firings.ts';
import { calendarOfMiss, countMakeUp, selectMisses, timingOfMiss, type MissRow } from './ledger.ts';
import { requireSchedule, type ScheduleRow } from './store.ts';
import { calendarOf, tryParseTiming, type StoredTiming } from './timings/stored.ts';

const RUNS_PER_TRANSACTION = 100;

export type RunsAdded = Output<'schedules.backfill'>;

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
  const timing = miss && !tryParseTiming(miss.expression)?.calendar ? miss.expression : null;
  fire(context, schedule, { at: occurrence, timing }, miss !== undefined);
  if (!miss) return;
  context.catalog.sql('UPDATE misses SET made_up = made_up + 1 WHERE id = ?').run(miss.id);
  context.catalog.mark('missed');
}

const REPLACE_JOB = `
  UPDATE firings SET job_id = ?, state = 'pending', result = NULL, started_at = NULL, finished_at = NULL
  WHERE schedule_id = ? AND occurrence = ?`;

const MARK_BACKFILLED = 'UPDATE firings SET backfilled = 1 WHERE schedule_id = ? AND occurrence = ?';

/** The occurrence stays counted once, and follows its new job. */
function runAgain(context: ScheduleContext, schedule: ScheduleRow, firing: Firing): void {
  const jobId = startJob(context, schedule, firing.occurrence);
  context.catalog.sql(REPLACE_JOB).run(jobId, schedule.id, firing.occurrence);
  moveDependents(context, firing.jobId, jobId);
  countMakeUp(context, schedule.id, firing, 'pending');
}

/** The runs that an occurrence has had. One that is `standing` keeps it from being run again. */
function findRuns(
  context: ScheduleContext,
  schedule: ScheduleRow,
  occurrence: number,
): { own: Firing | undefined; earlier: Firing[]; standing: Firing | undefined } {
  const own = findFiring(context, schedule.id, occurrence);
  const earlier = [...(own ? [own] : []), ...listFiringsInAnyZone(context, schedule, occurrence)];
  // A skip is not a miss, but it did no work, so asking for that occurrence runs it again.
  const standing = earlier.find(({ state, result }) => !isUndone(state) && result !== 'skipped');
  return { own, earlier, standing };
}

async function addRuns(
  context: ScheduleContext,
  { name, ...timing }: { name: string } & StoredTiming,
  occurrences: number[],
  dryRun = false,
): Promise<RunsAdded> {
  const added: number[] = [];
  const counts = { again: 0, unfinished: 0 };
  for (let from = 0; from < occurrences.length; from += RUNS_PER_TRANSACTION) {
    if (from > 0) await nextTurn();
    context.catalog.transact(() => {
      const schedule = { ...requireSchedule(context, name), zone: timing.zone };
      for (const occurrence of occurrences.slice(from, from + RUNS_PER_TRANSACTION)) {
        if (occurrence <= (schedule.prunedThrough ?? -Infinity)) continue;
        const { own, earlier, standing } = findRuns(context, schedule, occurrence);
        if (standing) {
          if (standing.state !== 'succeeded') counts.unfinished += 1;
          continue;
        }
        added.push(occurrence);
        if (earlier.length > 0) counts.again += 1;
        if (dryRun) continue;
        if (own) runAgain(context, schedule, own);
        else addRun(context, schedule, occurrence);
        context.catalog.sql(MARK_BACKFILLED).run(schedule.id, occurrence);
      }
    });
  }
  const { id, settings } = requireSchedule(context, name);
  return {
    added: added.length,
    times: added.map((at) => toIso(at)),
    zone: zoneFor(context, settings),
    skipped: occurrences.length - added.length,
    ...counts,
    warnings: warnOfDaysRun(context, id, timing, added),
  };
}

/** Adds a run for each past occurrence from `from` to `to`, both included, that has had none or was left undone. */
export async function backfill(
  context: ScheduleContext,
  name: string,
  { from, to, dryRun }: { from: number; to: number; dryRun?: boolean | undefined },
): Promise<RunsAdded> {
  const { expression, anchor, settings, prunedThrough } = requireSchedule(context, name);
  const [now, zone] = [context.now(), zoneFor(context, settings)];
  if (from > to) throw new LullError('invalid', 'The backfill ends before it begins.', 'Swap the two times.');
  if (from > now) {
    throw new LullError(
      'invalid',
      `The backfill begins in the future, at ${formatZonedTime(from, zone)}.`,
      'Give a past date and time.',
    );
  }
  if (prunedThrough !== null && from <= prunedThrough) {
    const message = `Lull no longer knows which occurrences ran up to ${formatZonedTime(prunedThrough, zone)}.`;
    throw new LullError('conflict', message, 'Begin the backfill after that.');
  }
  const timing = { expression, settings, zone, anchor };
  const occurrences = listUpToLimit(calendarOf(timing), from, Math.min(to, now));
  return addRuns(context, { name, ...timing }, occurrences, dryRun);
}

/** The end of a range, from far enough back to hold `latest` occurrences that are still missed. */
async function listLatestMissed(context: ScheduleContext, miss: MissRow, latest: number): Promise<number[]> {
  const schedule = { ...requireSchedule(context, miss.schedule), zone: miss.zone };
  const calendar = calendarOfMiss(miss);
  const found: number[] = [];
  for (let missing = 0; missing < latest;) {
    const at = lastWithin(calendar, miss.first, (found.at(-1) ?? miss.last + 1) - 1);
    if (at === null) break;
    if (!findRuns(context, schedule, at).standing) missing += 1;
    if (found.push(at) % RUNS_PER_TRANSACTION === 0) await nextTurn();
  }
  return found.reverse();
}

/** Adds a run for each occurrence of a missed range that is still missed, or for the `latest` few of those. */
export async function makeUp(
  context: ScheduleContext,
  missId: number,
  latest = Infinity,
): Promise<RunsAdded> {
  const [miss] = selectMisses(context, 'misses.id = ?', missId);
  if (!miss)
    throw new LullError('not-found', `There is no missed range ${missId}.`, 'To list them: lull missed');
  const occurrences =
    latest <= MAX_BACKFILL
      ? await listLatestMissed(context, miss, latest)
      : listUpToLimit(calendarOfMiss(miss), miss.first, miss.last);
  return addRuns(context, { name: miss.schedule, ...timingOfMiss(miss) }, occurrences);
}
