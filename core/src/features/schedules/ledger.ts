import { toIso, type MissedRange } from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import { startingAt, type Calendar } from './calendar/calendar.ts';
import type { ScheduleContext } from './context.ts';
import { occurrencesMissed } from './events.ts';
import { countOccurrences, type Range } from './plan.ts';
import type { ScheduleRow } from './store.ts';
import { calendarOf } from './timings/stored.ts';

export interface MissRow extends Omit<Range, 'atLeast'> {
  id: number;
  scheduleId: number;
  schedule: string;
  atLeast: number;
  expression: string;
  zone: string;
  madeUp: number;
  acknowledged: number;
}

const SELECT = `
  SELECT misses.id, schedule_id AS scheduleId, name AS schedule, reason, cause, first, last, count,
         at_least AS atLeast, misses.cron AS expression, misses.zone, made_up AS madeUp, acknowledged
  FROM misses JOIN schedules ON schedules.id = schedule_id`;

/** `clause` is what follows WHERE. */
export function selectMisses({ catalog }: QueueContext, clause: string, ...parameters: unknown[]): MissRow[] {
  return catalog.sql<MissRow>(`${SELECT} WHERE ${clause}`).all(...parameters);
}

export function presentMiss(row: Omit<MissRow, 'scheduleId' | 'expression' | 'zone'>): MissedRange {
  const { id, schedule, reason, cause, count, madeUp } = row;
  const flags = { atLeast: row.atLeast === 1, acknowledged: row.acknowledged === 1 };
  return {
    id,
    schedule,
    reason,
    cause,
    count,
    first: toIso(row.first),
    last: toIso(row.last),
    madeUp,
    ...flags,
  };
}

/** The occurrences of a range, according to the timing that the schedule had then. */
export function calendarOfMiss({ first, count, expression, zone }: MissRow): Calendar {
  return startingAt(first, count === 1 ? undefined : calendarOf({ expression, zone, anchor: first }));
}

/**
 * Appends to the schedule's latest range if this one continues it, and returns that range's id. Otherwise a job that
 * runs for hours would leave a separate range for every occurrence that it overlaps.
 */
function extendLatestRange(
  context: QueueContext,
  schedule: ScheduleRow,
  calendar: Calendar,
  range: Range,
): number | null {
  if (range.cause !== null || range.atLeast) return null;
  const [before] = selectMisses(context, 'schedule_id = ? ORDER BY last DESC LIMIT 1', schedule.id);
  if (!before || before.acknowledged || before.cause !== null || before.reason !== range.reason) return null;
  if (
    before.expression !== schedule.expression ||
    before.zone !== schedule.zone ||
    calendar.next(before.last) !== range.first
  )
    return null;
  context.catalog
    .sql('UPDATE misses SET last = ?, count = count + ? WHERE id = ?')
    .run(range.last, range.count, before.id);
  return before.id;
}

const INSERT = `
  INSERT INTO misses (schedule_id, reason, cause, first, last, count, at_least, cron, zone)
  VALUES (:id, :reason, :cause, :first, :last, :count, :atLeast, :expression, :zone)`;

/** `calendar` is the schedule's own, or null if its timing is invalid. */
export function recordMiss(
  context: ScheduleContext,
  schedule: ScheduleRow,
  calendar: Calendar | null,
  range: Range,
): void {
  const { catalog } = context;
  const stored = { ...range, atLeast: Number(range.atLeast) };
  const earlierId = calendar && extendLatestRange(context, schedule, calendar, range);
  const { expression, zone } = schedule;
  const columns = { ...stored, id: schedule.id, expression, zone };
  const id = earlierId ?? Number(catalog.sql(INSERT).run(columns).lastInsertRowid);
  catalog.sql('UPDATE schedules SET missed = missed + ? WHERE id = ?').run(range.count, schedule.id);
  catalog.mark('missed');
  catalog.emit(occurrencesMissed, {
    range: presentMiss({ ...stored, id, schedule: schedule.name, madeUp: 0, acknowledged: 0 }),
    lengthens: earlierId !== null,
  });
}

/** After the clock is set back, removes the misses whose times are in the future again. */
export function withdrawMisses(context: QueueContext, scheduleId: number, now: number): void {
  const { catalog } = context;
  for (const miss of selectMisses(context, 'schedule_id = ? AND last > ?', scheduleId, now)) {
    const kept = countOccurrences(calendarOfMiss(miss), miss.first, now);
    // A made-up occurrence has run and will not run again, so it now counts as fired.
    const { changes: madeUp } = catalog
      .sql(
        'UPDATE firings SET made_up = 0 WHERE schedule_id = ? AND occurrence BETWEEN ? AND ? AND made_up = 1',
      )
      .run(scheduleId, Math.max(miss.first, now + 1), miss.last);
    if (kept) {
      catalog
        .sql('UPDATE misses SET last = ?, count = ?, at_least = ?, made_up = made_up - ? WHERE id = ?')
        .run(kept.last, kept.count, Number(kept.atLeast), madeUp, miss.id);
    } else catalog.sql('DELETE FROM misses WHERE id = ?').run(miss.id);
    catalog
      .sql('UPDATE schedules SET missed = missed - ?, fired = fired + ? WHERE id = ?')
      .run(miss.count - (kept?.count ?? 0), madeUp, scheduleId);
    catalog.mark('missed');
  }
}
