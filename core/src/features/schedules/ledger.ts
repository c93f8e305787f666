import { toIso, type JobState, type MissedRange } from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import { toJobCounts } from '../../queue/store/backlog.ts';
import { startingAt, type Calendar } from './calendar/calendar.ts';
import type { ScheduleContext } from './context.ts';
import { occurrencesMissed } from './events.ts';
import { EXPECTED, isExcusedAtOnce } from './expected-misses.ts';
import { isUndone, type Firing } from './firings.ts';
import { countOccurrences, type Range } from './plan.ts';
import { ownZoneOf, type ScheduleRow } from './store.ts';
import { calendarOf, timingsOf, type StoredTiming } from './timings/stored.ts';

export interface MissRow extends Omit<Range, 'atLeast'> {
  id: number;
  scheduleId: number;
  schedule: string;
  atLeast: number;
  expression: string;
  /** JSON of the calendars that it had besides, and the origin of its grids. */
  others: string | null;
  anchor: number;
  zone: string;
  /** How many have a run that has succeeded or is unfinished. */
  madeUp: number;
  givenRuns: number;
  acknowledged: number;
  expected: number;
}

const SELECT = `
  SELECT misses.id, schedule_id AS scheduleId, name AS schedule, reason, cause, first, last, count,
         at_least AS atLeast, misses.cron AS expression, others, coalesce(misses.anchor, first) AS anchor,
         misses.zone, made_up - undone AS madeUp,
         made_up AS givenRuns, acknowledged, ${EXPECTED} AS expected
  FROM misses JOIN schedules ON schedules.id = schedule_id`;

/** `clause` is what follows WHERE. */
export function selectMisses({ catalog }: QueueContext, clause: string, ...parameters: unknown[]): MissRow[] {
  return catalog.sql<MissRow>(`${SELECT} WHERE ${clause}`).all(...parameters);
}

const MAKE_UPS = `
  SELECT state, count(*) AS total FROM firings
  WHERE schedule_id = ? AND occurrence BETWEEN ? AND ? AND made_up AND state <> 'succeeded' GROUP BY state`;

export function presentMiss(
  context: ScheduleContext,
  row: Omit<MissRow, 'expression' | 'others' | 'anchor' | 'zone'>,
): MissedRange {
  const { id, schedule, reason, cause, count, madeUp } = row;
  const { pending, running, failed, cancelled } = toJobCounts(
    row.givenRuns > 0
      ? context.catalog
          .sql<{ state: JobState; total: number }>(MAKE_UPS)
          .all(row.scheduleId, row.first, row.last)
      : [],
  );
  return {
    id,
    schedule,
    reason,
    cause,
    count,
    first: toIso(row.first),
    last: toIso(row.last),
    zone: ownZoneOf(context, row.scheduleId) ?? context.machine.zone(),
    madeUp,
    makeUps: { unfinished: pending + running, failed, cancelled },
    atLeast: row.atLeast === 1,
    acknowledged: row.acknowledged === 1,
    expected: row.expected === 1,
  };
}

const COUNT_MAKE_UP = `
  UPDATE misses SET undone = undone + :change, acknowledged = acknowledged AND NOT :failed,
                    excused = excused AND NOT :failed
  WHERE id = (SELECT id FROM misses WHERE schedule_id = :scheduleId AND last >= :occurrence ORDER BY last LIMIT 1)
    AND first <= :occurrence`;

/** Call when a firing's state changes. A make-up that fails opens its range again, even if that was acknowledged. */
export function countMakeUp(
  { catalog }: QueueContext,
  scheduleId: number,
  firing: Firing,
  state: JobState,
): void {
  if (!firing.madeUp) return;
  const change = Number(isUndone(state)) - Number(isUndone(firing.state));
  if (change !== 0)
    catalog
      .sql(COUNT_MAKE_UP)
      .run({ change, failed: Number(state === 'failed'), scheduleId, occurrence: firing.occurrence });
  catalog.mark('missed');
}

/** The timing that a range was missed under. */
export function timingOfMiss({ expression, others, anchor, zone }: MissRow): StoredTiming {
  return { expression, settings: { or: JSON.parse(others ?? '[]') as string[] }, anchor, zone };
}

/** The occurrences of a range, according to the timing that the schedule had then. */
export function calendarOfMiss(miss: MissRow): Calendar {
  return startingAt(miss.first, miss.count === 1 ? undefined : calendarOf(timingOfMiss(miss)));
}

type MissedUnder = Pick<MissRow, 'expression' | 'others' | 'anchor' | 'zone'>;

/** An event is stored under its own timing, and any other range under the schedule's calendars. */
function missedUnder(schedule: ScheduleRow, event: string | null): MissedUnder {
  const calendars = timingsOf(schedule).flatMap(({ calendar, expression }) => (calendar ? expression : []));
  const [expression = schedule.expression, ...others] = event === null ? calendars : [event];
  const { anchor, zone } = schedule;
  return { expression, others: others.length > 0 ? JSON.stringify(others) : null, anchor, zone };
}

/**
 * Appends to the schedule's latest range if this one continues it, and returns that range's id. Otherwise a job that
 * runs for hours would leave a separate range for every occurrence that it overlaps.
 */
function extendLatestRange(
  context: QueueContext,
  schedule: ScheduleRow,
  under: MissedUnder,
  calendar: Calendar,
  range: Range,
): number | null {
  if (range.cause !== null || range.atLeast) return null;
  const [before] = selectMisses(context, 'schedule_id = ? ORDER BY last DESC LIMIT 1', schedule.id);
  if (!before || before.acknowledged || before.cause !== null || before.reason !== range.reason) return null;
  if (
    before.expression !== under.expression ||
    before.others !== under.others ||
    before.zone !== under.zone ||
    calendarOf(timingOfMiss(before)).next(before.last) !== range.first ||
    calendar.next(before.last) !== range.first
  )
    return null;
  // A success has not done the work of what is missed after it.
  const extend =
    'UPDATE misses SET last = ?, count = count + ? WHERE id = ? AND excused = ? RETURNING id AS value';
  return context.catalog.number(
    extend,
    range.last,
    range.count,
    before.id,
    Number(isExcusedAtOnce(range.reason, false)),
  );
}

const INSERT = `
  INSERT INTO misses (schedule_id, reason, cause, first, last, count, at_least, cron, others, anchor, zone, excused)
  VALUES (:id, :reason, :cause, :first, :last, :count, :atLeast, :expression, :others, :anchor, :zone, :excused)`;

/** `calendar` is the schedule's own, or null if its timing is invalid. `event` is the timing of a missed event. */
export function recordMiss(
  context: ScheduleContext,
  schedule: ScheduleRow,
  calendar: Calendar | null,
  range: Range,
  event: string | null = null,
): void {
  const { catalog } = context;
  const stored = { ...range, atLeast: Number(range.atLeast) };
  const under = missedUnder(schedule, event);
  const earlierId =
    calendar && event === null ? extendLatestRange(context, schedule, under, calendar, range) : null;
  const excused = Number(isExcusedAtOnce(range.reason, event !== null));
  const columns = { ...stored, id: schedule.id, ...under, excused };
  const id = earlierId ?? Number(catalog.sql(INSERT).run(columns).lastInsertRowid);
  catalog.sql('UPDATE schedules SET missed = missed + ? WHERE id = ?').run(range.count, schedule.id);
  catalog.mark('missed');
  catalog.emit(occurrencesMissed, {
    range: presentMiss(context, {
      ...stored,
      id,
      scheduleId: schedule.id,
      schedule: schedule.name,
      madeUp: 0,
      givenRuns: 0,
      acknowledged: 0,
      expected: excused,
    }),
    lengthens: earlierId !== null,
  });
}

/** After the clock is set back, removes the misses whose times are in the future again. */
export function withdrawMisses(context: QueueContext, scheduleId: number, now: number): void {
  const { catalog } = context;
  for (const miss of selectMisses(context, 'schedule_id = ? AND last > ?', scheduleId, now)) {
    const kept = countOccurrences(calendarOfMiss(miss), miss.first, now);
    // A made-up occurrence has run and will not run again, so it now counts as fired.
    const states = catalog
      .sql<JobState>(
        'UPDATE firings SET made_up = 0 WHERE schedule_id = ? AND occurrence BETWEEN ? AND ? AND made_up = 1 RETURNING state',
      )
      .pluck()
      .all(scheduleId, Math.max(miss.first, now + 1), miss.last);
    const madeUp = states.length;
    if (kept) {
      catalog
        .sql(
          'UPDATE misses SET last = ?, count = ?, at_least = ?, made_up = made_up - ?, undone = undone - ? WHERE id = ?',
        )
        .run(kept.last, kept.count, Number(kept.atLeast), madeUp, states.filter(isUndone).length, miss.id);
    } else catalog.sql('DELETE FROM misses WHERE id = ?').run(miss.id);
    catalog
      .sql('UPDATE schedules SET missed = missed - ?, fired = fired + ? WHERE id = ?')
      .run(miss.count - (kept?.count ?? 0), madeUp, scheduleId);
    catalog.mark('missed');
  }
}
