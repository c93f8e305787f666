import { tryOr } from '../../../contract/index.ts';
import { EMPTY_CALENDAR, type Calendar } from '../calendar/calendar.ts';
import { Zone } from '../calendar/zone.ts';
import { parseTiming } from './kinds.ts';
import type { Timing } from './timing.ts';

/** A timing as a schedule or a missed range stores it. */
export interface StoredTiming {
  expression: string;
  zone: string;
  anchor: number;
}

/** Empty for a timing with no next time. Throws if the expression or the zone is invalid. */
export function calendarOf({ expression, zone, anchor }: StoredTiming): Calendar {
  const timing = parseTiming(expression);
  const basis = { zone: Zone.named(zone), anchor };
  return timing.calendar?.(basis) ?? EMPTY_CALENDAR;
}

/** Null if the stored expression or zone is no longer valid. Such a schedule must still be listed. */
export const tryCalendarOf = (stored: StoredTiming): Calendar | null => tryOr(() => calendarOf(stored), null);

export const tryParseTiming = (expression: string): Timing | null =>
  tryOr(() => parseTiming(expression), null);

/** The timing in words, or the expression itself if it is invalid. */
export function describeTiming(expression: string): string {
  return tryOr(() => parseTiming(expression).describe(), expression);
}

/** The local date and time of an occurrence. Null unless the timing is valid and has fixed wall times. */
export function fixedWallTime({ expression, zone }: StoredTiming, occurrence: number): number | null {
  if (!tryParseTiming(expression)?.hasFixedWallTimes) return null;
  return tryOr(() => occurrence + Zone.named(zone).offsetMs(occurrence), null);
}
