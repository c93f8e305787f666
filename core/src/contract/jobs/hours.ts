import { z } from 'zod';
import { LullError, messageOf } from '../base/errors.ts';
import { LIMITS } from '../base/limits.ts';
import { listOf, ONE_AT_A_TIME, type ValueType } from '../options/value-types.ts';

export const WEEKDAYS = [
  'Monday',
  'Tuesday',
  'Wednesday',
  'Thursday',
  'Friday',
  'Saturday',
  'Sunday',
] as const;
const EVERY_DAY = WEEKDAYS.map((_name, day) => day);
export const MINUTES_PER_DAY = 24 * 60;

/** One stretch of a queue's hours, by the clock on the wall. */
export interface HoursRange {
  /** The days on which it opens, in order, as indexes of `WEEKDAYS`. */
  days: number[];
  /** Minutes after midnight, from 0 to 1439. */
  from: number;
  /** From 1 to 1440, and never equal to `from`. If it is less, the range closes on the next day. */
  to: number;
}

const MAX_LENGTH = 200;
const EXAMPLES = 'Write them like 22:00-07:00, "Mon-Fri 19:00-07:00" or "Sat,Sun".';
const DAY_GROUPS = new Map([
  ['weekday', [0, 1, 2, 3, 4]],
  ['weekend', [5, 6]],
  ['daily', EVERY_DAY],
]);

/** Reads `07:00`, `7:00`, `7.30`, `24:00`, `7am` or `7:30 pm`, as minutes after midnight. */
function parseTimeOfDay(text: string): number {
  const [, hours, minutes, half] = /^(\d\d?)(?:[:.]([0-5]\d))? ?(?:([ap])m)?$/i.exec(text.trim()) ?? [];
  const hour = Number(hours);
  const total = (half ? (hour % 12) + (/p/i.test(half) ? 12 : 0) : hour) * 60 + Number(minutes ?? 0);
  // A bare hour is refused, because 9-5 would be read as a night.
  if (half ? hour >= 1 && hour <= 12 : minutes !== undefined && total <= MINUTES_PER_DAY) return total;
  throw new LullError(
    'invalid',
    `"${text.trim()}" is not a time of day.`,
    'Write one like 09:00, 17:30 or 5pm.',
  );
}

export function formatTimeOfDay(minutes: number): string {
  return [Math.floor(minutes / 60), minutes % 60].map((part) => String(part).padStart(2, '0')).join(':');
}

function parseDay(word: string): number {
  const isNamed = (name: string): boolean => `${name.toLowerCase()}s`.startsWith(word);
  const day = word.length < 2 ? -1 : WEEKDAYS.findIndex(isNamed);
  if (day >= 0) return day;
  throw new LullError('invalid', `"${word}" is not a day of the week.`, EXAMPLES);
}

function parseDays(text: string): number[] {
  const items = text.split(/[ ,]+/).filter((item) => item !== '' && item !== 'and');
  const days = items.flatMap((item) => {
    const group = DAY_GROUPS.get(item.replace(/s$/, ''));
    if (group) return group;
    const ends = item.split('-');
    if (ends.length > 2 || ends.includes(''))
      throw new LullError('invalid', `"${item}" is not a range of days.`, EXAMPLES);
    const [first = 0, last = first] = ends.map(parseDay);
    return Array.from({ length: ((last - first + 7) % 7) + 1 }, (_, index) => (first + index) % 7);
  });
  return EVERY_DAY.filter((day) => days.includes(day));
}

function parseTimes(text: string): Pick<HoursRange, 'from' | 'to'> {
  const ends = text.split('-');
  if (/\d.*-.*\d.*[,;&+ ].*\d.*-.*\d/.test(text))
    throw new LullError('invalid', `"${text}" is more than one range.`, ONE_AT_A_TIME);
  if (ends.length !== 2 || ends.includes(''))
    throw new LullError('invalid', `"${text}" is not one opening and one closing time.`, EXAMPLES);
  const [opens = 0, closes = 0] = ends.map(parseTimeOfDay);
  if (opens === MINUTES_PER_DAY)
    throw new LullError('invalid', 'Hours cannot open at 24:00.', 'Open them at 00:00 on the next day.');
  if (opens !== closes) return { from: opens, to: closes || MINUTES_PER_DAY };
  const message = `The hours open and close at the same time, ${formatTimeOfDay(opens)}.`;
  throw new LullError('invalid', message, 'A whole day is 00:00-24:00.');
}

/** Reads days, times, or days and then times. Days alone are whole days. */
export function parseHours(text: string): HoursRange {
  if (text.length > MAX_LENGTH)
    throw new LullError('invalid', `The hours are longer than ${MAX_LENGTH} characters.`, EXAMPLES);
  const plain = text
    .toLowerCase()
    .replace(/\s+/g, ' ')
    .replace(/ ?(?:[-\u2010-\u2015\u2212]|\.\.) ?| to /g, '-')
    .replace('every day', 'daily')
    .trim();
  const [, dayText = '', timeText = ''] = /^(\D*)(.*)$/.exec(plain) ?? [];
  const days = dayText === '' && timeText !== '' ? EVERY_DAY : parseDays(dayText);
  if (days.length === 0) throw new LullError('invalid', `"${text}" names no days or times.`, EXAMPLES);
  return { days: [...days], ...(timeText === '' ? { from: 0, to: MINUTES_PER_DAY } : parseTimes(timeText)) };
}

/** Such as `Mon-Fri`, `Sat,Sun` or `Fri-Mon`. */
function formatDays(days: number[]): string {
  const name = (day: number): string => WEEKDAYS[day % 7]?.slice(0, 3) ?? '';
  const has = (day: number): boolean => days.includes(day % 7);
  if (EVERY_DAY.every(has)) return 'Mon-Sun';
  const firsts = EVERY_DAY.filter((day) => has(day) && !has(day + 6));
  const spans = firsts.map((first) => {
    let last = first;
    while (has(last + 1)) last += 1;
    return last === first ? name(first) : `${name(first)}${last === first + 1 ? ',' : '-'}${name(last)}`;
  });
  return spans.join(',');
}

/** The form in which hours are stored and shown. `parseHours` reads it back. */
export function formatHours({ days, from, to }: HoursRange): string {
  const times = `${formatTimeOfDay(from)}-${formatTimeOfDay(to)}`;
  if (days.length === WEEKDAYS.length) return times;
  return to - from === MINUTES_PER_DAY ? formatDays(days) : `${formatDays(days)} ${times}`;
}

export const normalizeHours = (text: string): string => formatHours(parseHours(text));

const hoursText = z.string().superRefine((text, context) => {
  try {
    parseHours(text);
  } catch (error) {
    context.addIssue(`must be hours such as "Mon-Fri 19:00-07:00". ${messageOf(error).replace(/\.$/, '')}`);
  }
});

export const HOURS: ValueType<string[]> = {
  ...listOf(hoursText, LIMITS.hours),
  unsetBy: 'none-or-blank',
  parse: (text) => [normalizeHours(text)],
};
