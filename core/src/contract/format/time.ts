import { formatDuration, SECOND } from './duration.ts';
import { LullError } from '../base/errors.ts';

const TIME =
  /^(?:(\d{4}-\d\d-\d\d)(?:[T ]+|$))?(?:(\d\d?):(\d\d)(:\d\d(?:\.\d+)?)?\s*(Z|UTC|[+-]\d\d(?::?\d\d)?)?)?$/;

const two = (value: number | string): string => String(value).padStart(2, '0');
const localDay = (date: Date): string =>
  `${date.getFullYear()}-${two(date.getMonth() + 1)}-${two(date.getDate())}`;

/** `Date.parse` would turn 30 February into a day in March. */
function isRealDate(day: string): boolean {
  const midnight = Date.parse(`${day}T00:00Z`);
  return !Number.isNaN(midnight) && new Date(midnight).toISOString().startsWith(day);
}

/** Reads ISO 8601, `2027-03-01 18:00` or `18:00` (the next one), in local time unless it names an offset. */
export function parseTime(text: string, now: number): number {
  const refusal = new LullError(
    'invalid',
    `"${text}" is not a time.`,
    'Write a time like 18:00, "2027-03-01 18:00" or 2027-03-01T18:00:00Z.',
  );
  const [match, day, hour = '00', minute = '00', second = '', zone = ''] =
    TIME.exec(text.trim().toUpperCase()) ?? [];
  if (!match || (day && !isRealDate(day))) throw refusal;

  const offset = zone.replace('UTC', 'Z').replace(/^([+-]\d\d):?(\d\d)?$/, (_, h, m) => `${h}:${m ?? '00'}`);
  const on = (date: string): number => Date.parse(`${date}T${two(hour)}:${minute}${second}${offset}`);
  const today = new Date(now);
  const instant = day
    ? on(day)
    : [-1, 0, 1, 2]
        .map((days) => on(localDay(new Date(today.getFullYear(), today.getMonth(), today.getDate() + days))))
        .find((candidate) => candidate > now);
  if (instant === undefined || Number.isNaN(instant)) throw refusal;
  return instant;
}

/** Such as `2027-03-01 18:00:00`, in local time unless a zone is given. */
export function formatTime(iso: string, zone?: string): string {
  const date = new Date(iso);
  // The Swedish locale uses exactly this format.
  if (zone) return date.toLocaleString('sv-SE', { timeZone: zone });
  return `${localDay(date)} ${two(date.getHours())}:${two(date.getMinutes())}:${two(date.getSeconds())}`;
}

/** `5m ago`, `in 2h` or `now`. */
export function formatRelative(iso: string, now: number): string {
  const ahead = Math.trunc((Date.parse(iso) - now) / SECOND) * SECOND;
  if (ahead === 0) return 'now';
  return ahead > 0 ? `in ${formatDuration(ahead)}` : `${formatDuration(-ahead).split(' ')[0]} ago`;
}

export function toIso(ms: number): string;
export function toIso(ms: number | null): string | null;
export function toIso(ms: number | null): string | null {
  return ms === null ? null : new Date(ms).toISOString();
}
