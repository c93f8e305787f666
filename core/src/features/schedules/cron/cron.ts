import { formatCount, LIMITS, LullError, messageOf } from '../../../contract/index.ts';
import { DAY_OF_MONTH, DAY_OF_WEEK, HOUR, MINUTE, MONTH, readField, SECOND, type Item } from './fields.ts';
import { nextMatchingDay, type Pattern } from './wall-time.ts';

export const REBOOT = '@reboot';

const MAX_CACHED = 5000;

const NICKNAMES = new Map([
  ['@yearly', '0 0 1 1 *'],
  ['@annually', '0 0 1 1 *'],
  ['@monthly', '0 0 1 * *'],
  ['@weekly', '0 0 * * 0'],
  ['@daily', '0 0 * * *'],
  ['@midnight', '0 0 * * *'],
  ['@hourly', '0 * * * *'],
]);

export interface Cron {
  /** Its fields joined by single spaces, or its nickname. */
  text: string;
  /** Null for `@reboot`. */
  pattern: Pattern | null;
  /** Six fields, with numbers for names. */
  fields: string[];
  warnings: string[];
}

const sorted = (items: Item[]): number[] =>
  [...new Set(items.flatMap((item) => item.values))].sort((a, b) => a - b);
const isWild = (items: Item[]): boolean => items[0]?.wild === true;

function read(text: string): Cron {
  if (text === REBOOT) return { text, pattern: null, fields: [], warnings: [] };
  if (text === '') throw new Error('it is empty');
  if (text.startsWith('@') && !NICKNAMES.has(text)) {
    throw new Error(`the nicknames are ${[...NICKNAMES.keys(), REBOOT].join(', ')}`);
  }
  const words = (NICKNAMES.get(text) ?? text).split(' ');
  if (words.length < 5 || words.length > 6)
    throw new Error(`it has ${words.length === 1 ? 'one field' : `${words.length} fields`}`);
  if (words.length === 5) words.unshift('0');

  const items = [SECOND, MINUTE, HOUR, DAY_OF_MONTH, MONTH, DAY_OF_WEEK].map((field, index) =>
    readField(words[index] ?? '', field),
  );
  const [seconds = [], minutes = [], hours = [], days = [], months = [], weekdays = []] = items;
  const pattern: Pattern = {
    seconds: sorted(seconds),
    minutes: sorted(minutes),
    hours: sorted(hours),
    days: sorted(days),
    lastDay: days.some((item) => item.lastDay),
    months: sorted(months),
    weekdays: sorted(weekdays),
    nthWeekdays: weekdays.flatMap((item) => item.weekday ?? []),
    needsBothDays: isWild(days) || isWild(weekdays),
    followsClock: isWild(minutes) || isWild(hours),
  };
  if (nextMatchingDay(pattern, 0) === null)
    throw new Error('it never fires, as none of its months has such a day');
  return {
    text,
    pattern,
    fields: items.map((list) => list.map((item) => item.text).join(',')),
    warnings: items.flat().flatMap((item) => item.warning ?? []),
  };
}

const cache = new Map<string, Cron>();

/** Reads an expression as Vixie cron does, with a leading field of seconds and L, # and ? besides. */
export function parseCron(given: string): Cron {
  const spaced = given.trim().replace(/\s+/g, ' ');
  const text = spaced.startsWith('@') ? spaced.toLowerCase() : spaced;
  try {
    if (text.length > LIMITS.cronLength)
      throw new Error(`it is longer than ${formatCount(LIMITS.cronLength)} characters`);
    const cron = cache.get(text) ?? read(text);
    if (cache.size >= MAX_CACHED) cache.clear();
    cache.set(text, cron);
    return cron;
  } catch (error) {
    throw new LullError(
      'invalid',
      `"${text.slice(0, 80)}" is not a usable cron expression: ${messageOf(error)}.`,
      'Write minute, hour, day of month, month and day of week, as in "30 2 * * mon-fri".',
    );
  }
}
