import { DAY_OF_MONTH, DAY_OF_WEEK, HOUR, MINUTE, MONTH, readField, SECOND, type Item } from './fields.ts';
import { nextMatchingDay, type Pattern } from './pattern.ts';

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
  pattern: Pattern;
  /** Six fields, with names replaced by numbers. */
  fields: string[];
  warnings: string[];
}

const sorted = (items: Item[]): number[] =>
  [...new Set(items.flatMap((item) => item.values))].sort((a, b) => a - b);
const startsWithWildcard = (items: Item[]): boolean => items[0]?.isWildcard === true;

const SHORTEST_LENGTHS = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];

function warnOfShortMonths({ days: [day = 1], lastDay, months, needsBothDays }: Pattern): string[] {
  const short = months.filter((month) => (SHORTEST_LENGTHS[month - 1] ?? 31) < day);
  if (short.length === 0 || lastDay || !needsBothDays) return [];
  const nameOf = (month: number): string => new Date(2001, month - 1).toLocaleString('en', { month: 'long' });
  const skipped =
    day === 29 ? 'February, except in leap years' : new Intl.ListFormat('en-GB').format(short.map(nameOf));
  return [
    `There is no day ${day} in ${skipped}, so it does not run then. For each month's last day, write L as the day.`,
  ];
}

/**
 * Parses an expression as Vixie cron does, and also accepts a leading field of seconds, L, # and ?. Throws an error
 * whose message is the cause, as a clause. `otherKeywords` are listed with the nicknames when one is unknown.
 */
export function parseCron(text: string, otherKeywords: string[] = []): Cron {
  if (text === '') throw new Error('it is empty');
  if (text.startsWith('@') && !NICKNAMES.has(text)) {
    throw new Error(`the nicknames are ${[...NICKNAMES.keys(), ...otherKeywords].join(', ')}`);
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
    needsBothDays: startsWithWildcard(days) || startsWithWildcard(weekdays),
    followsClock: startsWithWildcard(minutes) || startsWithWildcard(hours),
  };
  if (nextMatchingDay(pattern, 0) === null)
    throw new Error('it never fires, as none of its months has such a day');
  return {
    pattern,
    fields: items.map((list) => list.map((item) => item.text).join(',')),
    warnings: items
      .flat()
      .flatMap((item) => item.warning ?? [])
      .concat(warnOfShortMonths(pattern)),
  };
}
