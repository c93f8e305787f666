import { LullError } from '../base/errors.ts';
import { DAY, SECOND } from './duration.ts';
import { formatDay } from './time.ts';
import { instantAt } from './zone.ts';

const TIME =
  /^(?:(\d{4}-\d\d-\d\d)(?:[T ]+|$))?(?:(\d\d?):(\d\d)(:\d\d(?:\.\d+)?)?\s*(Z|UTC|(?:UTC)?[+-]\d\d(?::?\d\d)?)?)?$/;

/** `Date.parse` would turn 30 February into a day in March. */
function isRealDate(day: string): boolean {
  const midnight = Date.parse(`${day}T00:00Z`);
  return !Number.isNaN(midnight) && new Date(midnight).toISOString().startsWith(day);
}

export const hasOffset = (text: string): boolean => TIME.exec(text.trim().toUpperCase())?.[5] !== undefined;

/** Reads ISO 8601, `2027-03-01 18:00` or `18:00` (the next one). Without an offset it is in `zone`, or else local. */
export function parseTime(text: string, now: number, zone?: string): number {
  const refusal = new LullError(
    'invalid',
    `"${text}" is not a time.`,
    'Write a time like 18:00, "2027-03-01 18:00" or 2027-03-01T18:00:00Z.',
  );
  const [match, day, hour = '00', minute = '00', second = '', given] =
    TIME.exec(text.trim().toUpperCase()) ?? [];
  if (!match || (day && !isRealDate(day))) throw refusal;

  const offset = given?.replace('UTC', '').replace(/^([+-]\d\d):?(\d\d)?$/, (_, h, m) => `${h}:${m ?? '00'}`);
  function on(date: string): number {
    const read = Date.parse(`${date}T${hour.padStart(2, '0')}:${minute}${second}${offset || 'Z'}`);
    if (Number.isNaN(read)) throw refusal;
    return offset === undefined ? instantAt(read, zone) : read;
  }
  if (day) return on(day);
  const today = Date.parse(formatDay(now, zone));
  const next = [-1, 0, 1, 2].map((days) => on(formatDay(today + days * DAY, 'UTC'))).find((at) => at > now);
  if (next === undefined) throw refusal;
  return next;
}

/** Reads the end of a period that includes it, so a day alone means that day's last second. */
export function parseEndTime(text: string, now: number, zone?: string): number {
  const time = parseTime(text, now, zone);
  const day = text.trim();
  // The last hour of a day can be a repeated one, so 23:59:59 would end it too soon.
  return /^\d{4}-\d\d-\d\d$/.test(day) ? instantAt(Date.parse(day) + DAY, zone) - SECOND : time;
}
