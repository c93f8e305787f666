import { LullError } from '../base/errors.ts';
import { LIMITS } from '../base/limits.ts';

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;
export const MAX_DURATION_MS = LIMITS.durationDays * DAY;

const UNITS: [names: RegExp, ms: number][] = [
  [/^(ms|msecs?|milliseconds?)$/, 1],
  [/^(s|secs?|seconds?)$/, SECOND],
  [/^(m|mins?|minutes?)$/, MINUTE],
  [/^(h|hrs?|hours?)$/, HOUR],
  [/^(d|days?)$/, DAY],
  [/^(w|weeks?)$/, 7 * DAY],
];

/** Reads `90s`, `1h30m` or `2 days` as milliseconds. A bare number is refused, since its unit would be a guess. */
export function parseDuration(text: string): number {
  const refuse = (why: string): LullError =>
    new LullError('invalid', `"${text}" ${why}.`, 'Write a duration like 90s, 10m, 1h30m or "2 days".');
  const input = text.trim().toLowerCase();
  if (input === '0') return 0;
  if (/^\d+(\.\d+)?$/.test(input)) throw refuse('has no unit');

  const part = /(\d+(?:\.\d+)?)\s*([a-z]+)[\s,]*/y;
  let total = 0;
  do {
    const [, amount, name] = part.exec(input) ?? [];
    const unit = UNITS.find(([names]) => names.test(name ?? ''));
    if (!unit) throw refuse('is not a duration');
    total += Number(amount) * unit[1];
  } while (part.lastIndex < input.length);

  if (total > MAX_DURATION_MS) throw refuse('is longer than 100 years');
  return Math.round(total);
}

/** The two largest units, such as `1h 30m`. `parseDuration` reads it back. */
export function formatDuration(ms: number): string {
  if (ms < SECOND) return `${Math.max(0, Math.round(ms))}ms`;
  if (ms < 10 * SECOND) return `${Math.floor(ms / 100) / 10}s`;
  const pair = (large: number, largeName: string, small: number, smallName: string): string => {
    const rest = Math.floor((ms % large) / small);
    return `${Math.floor(ms / large)}${largeName}${rest > 0 ? ` ${rest}${smallName}` : ''}`;
  };
  if (ms < MINUTE) return `${Math.floor(ms / SECOND)}s`;
  if (ms < HOUR) return pair(MINUTE, 'm', SECOND, 's');
  if (ms < DAY) return pair(HOUR, 'h', MINUTE, 'm');
  return pair(DAY, 'd', HOUR, 'h');
}

const EXACT_UNITS = [
  ['d', DAY, Infinity],
  ['h', HOUR, DAY],
  ['m', MINUTE, HOUR],
  ['s', SECOND, MINUTE],
  ['ms', 1, SECOND],
] as const;

/** Every unit, such as `1h 30m 15s`; `formatDuration` keeps only two. Empty for zero or no duration. */
export function exactDuration(ms: number | null | undefined): string {
  if (!ms) return '';
  return EXACT_UNITS.flatMap(([name, size, within]) => {
    const amount = Math.floor((ms % within) / size);
    return amount > 0 ? `${amount}${name}` : [];
  }).join(' ');
}
