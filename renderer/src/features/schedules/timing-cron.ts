import { LullError } from '@lull/core/internal/contract';

const DAY_NAMES = ['sun', 'mon', 'tue', 'wed', 'thu', 'fri', 'sat'];
const NICKNAMES = new Map([
  ['@hourly', '0 * * * *'],
  ['@daily', '0 0 * * *'],
  ['@midnight', '0 0 * * *'],
  ['@weekly', '0 0 * * 0'],
  ['@monthly', '0 0 1 * *'],
]);

export const isUpTo = (text: string, most: number): boolean => /^\d\d?$/.test(text) && Number(text) <= most;
export const stepped = (step: string): string => (step === '1' ? '*' : `*/${step}`);

export function readMinute(text: string): number {
  if (isUpTo(text.trim(), 59)) return Number(text);
  throw new LullError('invalid', 'Give a minute from 0 to 59.');
}

/** The minute and hour fields of `7:30`, `19:30` or `7:30 pm`. */
export function readTimeOfDay(text: string): string {
  const [, hour = '', minute = '0', half] =
    /^(\d\d?)(?:[:.](\d\d))?\s*([ap]m)?$/.exec(text.trim().toLowerCase()) ?? [];
  if (!isUpTo(hour, half ? 12 : 23) || !isUpTo(minute, 59))
    throw new LullError('invalid', 'Give a time like 07:00 or 18:30.');
  return `${Number(minute)} ${half ? (Number(hour) % 12) + (half === 'pm' ? 12 : 0) : Number(hour)}`;
}

export function writeWeekdays(digits: string): string {
  const days = digits.split('').toSorted();
  return days.length > 2 && '0123456'.includes(days.join('')) ? `${days[0]}-${days.at(-1)}` : days.join(',');
}

/** One digit for each day of a day-of-week field. Undefined if it has more than days and ranges. */
export function readWeekdays(field: string): string | undefined {
  const days = new Set<number>();
  for (const item of field
    .replace(/[a-z]+/g, (name) => (DAY_NAMES.includes(name) ? String(DAY_NAMES.indexOf(name)) : name))
    .split(',')) {
    const [, from, to = from] = /^([0-7])(?:-([0-7]))?$/.exec(item) ?? [];
    const last = to === '0' && from !== '0' ? 7 : Number(to);
    if (from === undefined || Number(from) > last) return undefined;
    for (let day = Number(from); day <= last; day += 1) days.add(day % 7);
  }
  return [...days].toSorted((a, b) => a - b).join('');
}

/** The fields of a five-field expression for every month, or else undefined. */
function splitCron(expression: string): Record<'minute' | 'hour' | 'day' | 'weekday', string> | undefined {
  const text = expression.trim().toLowerCase();
  const fields = (NICKNAMES.get(text) ?? text).split(/\s+/);
  const [minute = '', hour = '', day = '', month, weekday = ''] = fields;
  return fields.length === 5 && month === '*' ? { minute, hour, day, weekday } : undefined;
}

/** The minute and hour fields of an expression for every day. */
export function splitEveryDay(expression: string): { minute: string; hour: string } | undefined {
  const cron = splitCron(expression);
  return cron?.day === '*' && cron.weekday === '*' ? cron : undefined;
}

/** The time, as `07:30`, and the day fields of an expression for one time of day. */
export function splitOnceADay(expression: string): Record<'time' | 'day' | 'weekday', string> | undefined {
  const cron = splitCron(expression);
  if (!cron || !isUpTo(cron.minute, 59) || !isUpTo(cron.hour, 23)) return undefined;
  return { ...cron, time: `${cron.hour.padStart(2, '0')}:${cron.minute.padStart(2, '0')}` };
}
