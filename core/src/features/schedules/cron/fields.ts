import { CronExpressionParser } from 'cron-parser';

export interface Field {
  key: 'second' | 'minute' | 'hour' | 'dayOfMonth' | 'month' | 'dayOfWeek';
  title: string;
  min: number;
  max: number;
  /** In order from `min`. */
  names?: string[];
}

const MONTHS = 'january february march april may june july august september october november december'.split(
  ' ',
);
const DAYS = 'sunday monday tuesday wednesday thursday friday saturday'.split(' ');

export const SECOND: Field = { key: 'second', title: 'second', min: 0, max: 59 };
export const MINUTE: Field = { key: 'minute', title: 'minute', min: 0, max: 59 };
export const HOUR: Field = { key: 'hour', title: 'hour', min: 0, max: 23 };
export const DAY_OF_MONTH: Field = { key: 'dayOfMonth', title: 'day of month', min: 1, max: 31 };
export const MONTH: Field = { key: 'month', title: 'month', min: 1, max: 12, names: MONTHS };
export const DAY_OF_WEEK: Field = { key: 'dayOfWeek', title: 'day of week', min: 0, max: 7, names: DAYS };

const ORDER = [SECOND, MINUTE, HOUR, DAY_OF_MONTH, MONTH, DAY_OF_WEEK];

/** One item of a list: plain values, or one of the day rules that depend on the month. */
export interface Item {
  /** With names replaced by numbers. */
  text: string;
  values: number[];
  /** It starts with `*`. */
  isWildcard?: boolean;
  lastDay?: true;
  /** The `nth` such weekday of the month, where -1 is the last. */
  weekday?: { day: number; nth: number };
  warning?: string;
}

function toNumber(word: string, field: Field): number {
  const named = field.names?.findIndex((name) => word === name || word === name.slice(0, 3)) ?? -1;
  if (named >= 0) return named + field.min;
  if (!/^\d+$/.test(word)) throw new Error(`"${word}" is not a ${field.title}`);
  const value = Number(word);
  if (value < field.min || value > field.max) {
    throw new Error(`the ${field.title} ${word} is out of range (${field.min} to ${field.max})`);
  }
  return value;
}

/** cron-parser refuses lists that overlap and misreads two day fields, so it is given one item of one field at a time. */
function expand(item: string, field: Field): number[] {
  const expression = ORDER.map((other) => (other === field ? item : '*')).join(' ');
  const values = CronExpressionParser.parse(expression).fields[field.key].values.map(Number);
  return field === DAY_OF_WEEK ? values.map((day) => day % 7) : values;
}

function readDayRule(item: string, field: Field): Item | null {
  if (field === DAY_OF_MONTH && item === 'l') return { text: 'L', values: [], lastDay: true };
  if (field !== DAY_OF_WEEK) return null;
  if (item === 'l')
    throw new Error('L in the day of week needs a day before it, such as 5L for the last Friday');
  const [, name, nth] = /^(\w+?)(?:l|#(\d+))$/.exec(item) ?? [];
  if (name === undefined) return null;
  if (nth !== undefined && !/^[1-5]$/.test(nth)) throw new Error(`#${nth} is out of range (#1 to #5)`);
  const day = toNumber(name, field) % 7;
  return {
    text: nth ? `${day}#${nth}` : `${day}L`,
    values: [],
    weekday: { day, nth: nth ? Number(nth) : -1 },
  };
}

function readItem(item: string, field: Field): Item {
  if (item === '') throw new Error(`the ${field.title} has an empty list item`);
  if (item.includes('?')) throw new Error('? belongs in the day fields only, and stands alone');
  if (item.includes('~') || /^h\b/.test(item))
    throw new Error(
      `"${item}" picks a random ${field.title}, which Lull does not support. Give a fixed one, and a jitter`,
    );
  const rule = readDayRule(item, field);
  if (rule) return rule;

  const [match, from, to, step] = /^(?:\*|(\w+)(?:-(\w+))?)(?:\/(\d+))?$/.exec(item) ?? [];
  if (!match) throw new Error(`"${item}" is not a ${field.title}`);
  if (Number(step) === 0) throw new Error(`"${item}" has a step of 0`);
  const first = from === undefined ? field.min : toNumber(from, field);
  let last = to !== undefined ? toNumber(to, field) : from === undefined || step ? field.max : first;
  if (field === DAY_OF_WEEK && last === 0 && first > 0) last = 7;
  if (first > last)
    throw new Error(`the range ${item} runs backwards; write ${first}-${field.max},${field.min}-${last}`);

  const range = from === undefined ? '*' : first === last ? String(first) : `${first}-${last}`;
  const tooWide = Number(step) > field.max - field.min + 1;
  return {
    text: tooWide ? String(first) : step && first < last ? `${range}/${Number(step)}` : range,
    isWildcard: from === undefined,
    values: expand(`${first}-${last}/${Math.min(Number(step ?? 1), 100)}`, field),
    ...(tooWide && {
      warning: `"${item}" matches only ${field.title} ${first}: a step does not continue past ${field.max}.`,
    }),
  };
}

/** Throws an error whose message is the cause, as a clause. */
export function readField(text: string, field: Field): Item[] {
  const anyDay = text === '?' && (field === DAY_OF_MONTH || field === DAY_OF_WEEK);
  return (anyDay ? '*' : text)
    .toLowerCase()
    .split(',')
    .map((item) => readItem(item, field));
}
