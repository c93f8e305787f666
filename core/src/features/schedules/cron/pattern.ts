// A wall time is a local date and time, counted in seconds from 1970 as if it were UTC.

import { DAY_S } from '../calendar/zone.ts';

// 29 February falls on a given weekday every 28 years, or after 40 across a century year that is not a leap year.
const SEARCH_DAYS = 41 * 366;

/** The wall times that a cron expression matches. Each list is sorted. */
export interface Pattern {
  seconds: number[];
  minutes: number[];
  hours: number[];
  days: number[];
  lastDay: boolean;
  months: number[];
  weekdays: number[];
  nthWeekdays: { day: number; nth: number }[];
  /** One of the day fields starts with `*`, so a day must match both. Otherwise one is enough. */
  needsBothDays: boolean;
  /** The minute or hour starts with `*`. It does not run for an hour that the clocks skip, and runs in both passes of a repeated one. */
  followsClock: boolean;
}

function matchesDay(pattern: Pattern, day: number): boolean {
  const date = new Date(day * DAY_S * 1000);
  const month = date.getUTCMonth();
  if (!pattern.months.includes(month + 1)) return false;

  const [dayOfMonth, weekday] = [date.getUTCDate(), date.getUTCDay()];
  const leavesMonthIn = (days: number): boolean =>
    new Date((day + days) * DAY_S * 1000).getUTCMonth() !== month;
  const byDate = pattern.days.includes(dayOfMonth) || (pattern.lastDay && leavesMonthIn(1));
  const byWeekday =
    pattern.weekdays.includes(weekday) ||
    pattern.nthWeekdays.some(
      (rule) =>
        rule.day === weekday && (rule.nth < 0 ? leavesMonthIn(7) : rule.nth === Math.ceil(dayOfMonth / 7)),
    );
  return pattern.needsBothDays ? byDate && byWeekday : byDate || byWeekday;
}

export function nextMatchingDay(pattern: Pattern, from: number): number | null {
  for (let day = from; day < from + SEARCH_DAYS; day += 1) if (matchesDay(pattern, day)) return day;
  return null;
}

/** How many of a matching day's times come before this second of it. */
function rank({ hours, minutes, seconds }: Pattern, secondOfDay: number): number {
  const below = (values: number[], limit: number): number =>
    values.findLastIndex((value) => value < limit) + 1;
  const [hour, minute] = [Math.floor(secondOfDay / 3600), Math.floor(secondOfDay / 60) % 60];
  const inMinute = minutes.includes(minute) ? below(seconds, secondOfDay % 60) : 0;
  const inHour = hours.includes(hour) ? below(minutes, minute) * seconds.length + inMinute : 0;
  return below(hours, hour) * minutes.length * seconds.length + inHour;
}

/** The second of the day with that rank, or null past the last. */
function unrank({ hours, minutes, seconds }: Pattern, index: number): number | null {
  const hour = hours[Math.floor(index / (minutes.length * seconds.length))];
  const minute = minutes[Math.floor(index / seconds.length) % minutes.length] ?? 0;
  return hour === undefined ? null : hour * 3600 + minute * 60 + (seconds[index % seconds.length] ?? 0);
}

/** The first match at or after `from`. */
export function nextMatch(pattern: Pattern, from: number): number | null {
  const today = Math.floor(from / DAY_S);
  const laterToday = matchesDay(pattern, today) ? unrank(pattern, rank(pattern, from - today * DAY_S)) : null;
  if (laterToday !== null) return today * DAY_S + laterToday;
  const day = nextMatchingDay(pattern, today + 1);
  return day === null ? null : day * DAY_S + (unrank(pattern, 0) ?? 0);
}

/** Counts the matches from `from` up to but not including `until`, by days and without listing them. */
export function countMatches(pattern: Pattern, from: number, until: number): number {
  let count = 0;
  for (let start = Math.floor(from / DAY_S) * DAY_S; start < until && from < until; start += DAY_S) {
    if (!matchesDay(pattern, start / DAY_S)) continue;
    count += rank(pattern, Math.min(until - start, DAY_S)) - rank(pattern, Math.max(from - start, 0));
  }
  return count;
}
