import { DAY, HOUR, MINUTE } from '../../../src/contract/index.ts';
import { walkMinutes, wallAt, type Timing } from '../../minute-walk.ts';

// Every timing and every offset here falls on a quarter of an hour.
const STEP_MS = 15 * MINUTE;

export const ZONES = ['UTC', 'Europe/Berlin', 'America/New_York', 'Australia/Lord_Howe', 'Asia/Kathmandu'];

/** A cron expression with its meaning written out, so that nothing of the product's calendar is used. */
export interface DailyTiming extends Timing {
  followsClock: boolean;
  timesOn: (day: number) => number[];
}

function timing(cron: string, hours: number[], onDay: (day: Date) => boolean = () => true): DailyTiming {
  const times = hours.map((hour) => hour * HOUR);
  return {
    cron,
    followsClock: /^(\S+ )?\*/.test(cron),
    matches: (wall) => times.includes(wall.getTime() % DAY) && onDay(wall),
    timesOn: (day) => (onDay(new Date(day * DAY)) ? times.map((time) => day * DAY + time) : []),
  };
}

const every = (hours: number, first = 0): number[] =>
  Array.from({ length: 24 / hours }, (_, index) => first + index * hours);

export const TIMINGS = [
  timing('0 * * * *', every(1)),
  timing('15 */6 * * *', every(6, 0.25)),
  timing('*/30 1,2 * * *', [1, 1.5, 2, 2.5]),
  timing('30 2 * * *', [2.5]),
  timing('0,45 1-3 * * *', [1, 1.75, 2, 2.75, 3, 3.75]),
  timing('0 9,21 * * mon-fri', [9, 21], (day) => day.getUTCDay() % 6 !== 0),
  timing('0 0 * * sat-sun', [0], (day) => day.getUTCDay() % 6 === 0),
  timing('0 3 1 * sun', [3], (day) => day.getUTCDate() === 1 || day.getUTCDay() === 0),
];

export function offsetAt(zone: string, instant: number): number {
  const step = instant - (instant % STEP_MS);
  return wallAt(zone, step) - step;
}

/** Walks the clock only around a change of the zone's offset, since walking years would take too long. */
function listDay(timing: DailyTiming, zone: string, day: number): number[] {
  const [from, until] = [day * DAY, (day + 1) * DAY];
  const offset = offsetAt(zone, from - DAY);
  if (offset !== offsetAt(zone, until)) return walkMinutes(timing, zone, from - 1, until - 1, STEP_MS);
  return [day - 1, day, day + 1]
    .flatMap(timing.timesOn)
    .map((wall) => wall - offset)
    .filter((at) => at >= from && at < until);
}

const calendars = new Map<string, Map<number, number[]>>();

/** The occurrences after `after`, up to and including `until`. */
export function occurrences(timing: DailyTiming, zone: string, after: number, until: number): number[] {
  const days = calendars.get(timing.cron + zone) ?? new Map<number, number[]>();
  calendars.set(timing.cron + zone, days);
  const found: number[] = [];
  for (let day = Math.floor(after / DAY); day * DAY <= until; day += 1) {
    if (!days.has(day)) days.set(day, listDay(timing, zone, day));
    for (const at of days.get(day) ?? []) if (at > after && at <= until) found.push(at);
  }
  return found;
}

export function nextOccurrence(timing: DailyTiming, zone: string, after: number): number {
  return occurrences(timing, zone, after, after + DAY)[0] ?? nextOccurrence(timing, zone, after + DAY);
}

/** The first instant after `after` at which the zone changes its offset, if it does within a year. */
export function nextChange(zone: string, after: number): number | null {
  const offset = offsetAt(zone, after);
  let at = Math.ceil(after / DAY) * DAY;
  while (offsetAt(zone, at) === offset) if ((at += DAY) > after + 366 * DAY) return null;
  while (at - STEP_MS > after && offsetAt(zone, at - STEP_MS) !== offset) at -= STEP_MS;
  return at;
}
