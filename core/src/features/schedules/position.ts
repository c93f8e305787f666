import { describeError } from '../../contract/index.ts';
import type { ScheduleContext } from './context.ts';
import { calendarOf } from './cron/calendar.ts';
import { parseCron, REBOOT } from './cron/cron.ts';
import { Zone } from './cron/zone.ts';
import { hasFired } from './firings.ts';
import type { ScheduleRow } from './store.ts';

// Any that have fired beyond these are passed over when they fall due.
const MAX_LOOKAHEAD = 2000;

/** Points an active schedule at its first occurrence after `after` that has not fired, or else breaks it. */
export function setNextOccurrence(
  context: ScheduleContext,
  row: ScheduleRow,
  now: number,
  after = now,
): ScheduleRow {
  const aimed = { ...row, accountedAt: now, accountedBoot: context.machine.boot().id, nextAt: null };
  if (row.state !== 'active' || row.cron === REBOOT) return aimed;
  try {
    const calendar = calendarOf(row.cron, row.zone);
    let nextAt = calendar.next(Math.max(after, row.prunedThrough ?? after));
    for (
      let passed = 0;
      nextAt !== null && passed < MAX_LOOKAHEAD && hasFired(context, row, nextAt);
      passed += 1
    ) {
      nextAt = calendar.next(nextAt);
    }
    return nextAt === null
      ? { ...aimed, state: 'broken', lastError: 'It has no next time.' }
      : { ...aimed, nextAt };
  } catch (error) {
    if (isReadable(row)) throw error;
    return { ...aimed, state: 'broken', lastError: describeError(error) };
  }
}

export function isReadable({ cron, zone }: ScheduleRow): boolean {
  try {
    calendarOf(cron, zone);
    return true;
  } catch {
    return false;
  }
}

/**
 * Moves a schedule that is accounted for up to now into the machine's new zone. To a job at a fixed time that is
 * like a change of the clocks: a time that comes round again is not run again, and one jumped over runs at once.
 */
export function moveToZone(
  context: ScheduleContext,
  row: ScheduleRow,
  zone: string,
  now: number,
): ScheduleRow {
  const moved = { ...row, zone };
  if (row.state !== 'active' || !isReadable(row)) return moved;
  if (parseCron(row.cron).pattern?.followsClock !== false) return setNextOccurrence(context, moved, now);

  const sameWallTime = now + Zone.named(row.zone).offsetMs(now) - Zone.named(zone).offsetMs(now);
  const latest = `
    SELECT max(coalesce((SELECT max(occurrence) FROM firings WHERE schedule_id = :id AND occurrence <= :now), 0),
               coalesce((SELECT max(last) FROM misses WHERE schedule_id = :id), 0)) AS value`;
  const accounted = context.catalog.number(latest, { id: row.id, now }) ?? 0;
  const aimed = setNextOccurrence(context, moved, now, Math.max(sameWallTime, accounted));
  return aimed.nextAt !== null && aimed.nextAt < now ? { ...aimed, nextAt: now } : aimed;
}
