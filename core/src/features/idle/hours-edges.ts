import { DAY, MINUTE, MINUTES_PER_DAY, type HoursRange } from '../../contract/index.ts';
import type { Zone } from '../schedules/calendar/zone.ts';

const WEEK_MS = 7 * DAY;
/** 1 January 1970 was a Thursday. */
const EPOCH_IN_WEEK_MS = 3 * DAY;
/** A clock change can skip one week's hours, but not two in a row. */
const SEARCH_MS = 3 * WEEK_MS;

const inWeek = (ms: number): number => ((ms % WEEK_MS) + WEEK_MS) % WEEK_MS;

/** Whether the hours are open, and the next instant at which that changes. Null if it never does. */
export interface HoursEdge {
  isOpen: boolean;
  changesAt: number | null;
}

/**
 * Hours are open while the clock on the wall shows a time within one of the ranges. So a time that a clock change skips
 * is never open, and one that it repeats is open twice.
 */
export function findEdge(ranges: HoursRange[], zone: Pick<Zone, 'spanAt'>, now: number): HoursEdge {
  const stretches = ranges.flatMap(({ days, from, to }) =>
    days.map((day) => ({
      start: day * DAY + from * MINUTE,
      length: (to > from ? to - from : to - from + MINUTES_PER_DAY) * MINUTE,
    })),
  );
  const ends = stretches.flatMap(({ start, length }) => [start, start + length]);
  let isOpen: boolean | undefined;
  for (let at = now; at < now + SEARCH_MS;) {
    const { offset, until } = zone.spanAt(Math.floor(at / 1000));
    const wall = at + offset * 1000 + EPOCH_IN_WEEK_MS;
    const isOpenThen = stretches.some(({ start, length }) => inWeek(wall - start) < length);
    isOpen ??= isOpenThen;
    if (isOpenThen !== isOpen) return { isOpen, changesAt: at };
    at = Math.min(until * 1000, at + Math.min(...ends.map((end) => inWeek(end - wall) || WEEK_MS)));
  }
  return { isOpen: isOpen ?? false, changesAt: null };
}
