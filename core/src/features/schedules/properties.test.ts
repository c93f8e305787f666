import * as fc from 'fast-check';
import { expect } from 'vitest';
import { awkward, expectNoCrash, holds, mistyped, readOrRefuse } from '../../../test/properties.ts';
import { DAY } from '../../contract/index.ts';
import { listWithin } from './calendar/calendar.ts';
import { parseCron } from './cron/parse.ts';
import { parseCrontab } from './crontab/parse.ts';
import { parseTiming } from './timings/kinds.ts';
import { calendarOf, describeTiming } from './timings/stored.ts';

/** A field's text, and what it means, worked out with no parser. */
interface Field {
  text: string;
  has: (value: number, day: Date) => boolean;
}

function field(
  min: number,
  max: number,
  names: string[] = [],
  ...rules: fc.Arbitrary<Field>[]
): fc.Arbitrary<Field> {
  const number = fc.integer({ min, max });
  const plain = fc
    .tuple(fc.nat(5), number, number, fc.integer({ min: 1, max: max + 40 }), fc.boolean())
    .map(([form, a, b, step, named]): Field => {
      const [low, high] = [Math.min(a, b), Math.max(a, b)];
      const [from, to] = [low, high].map((value) => (named && names[value - min]) || value);
      const forms = [
        [`*/${step}`, min, max, step],
        [`${from}`, low, low, 1],
        [`${from}/${step}`, low, max, step],
        [`${from}-${to}`, low, high, 1],
        [`${from}-${to}/${step}`, low, high, step],
      ] as const;
      const [text, first, last, every] = forms[form] ?? (['*', min, max, 1] as const);
      return { text, has: (value) => value >= first && value <= last && (value - first) % every === 0 };
    });
  return fc.array(fc.oneof(plain, plain, ...rules), { minLength: 1, maxLength: 3 }).map((items) => ({
    text: items.map(({ text }) => text).join(','),
    has: (value, day) => items.some(({ has }) => has(value, day)),
  }));
}

const endsMonthWithin = (day: Date, days: number): boolean =>
  new Date(+day + days * DAY).getUTCMonth() !== day.getUTCMonth();
const lastDay = fc.constant<Field>({ text: 'L', has: (_value, day) => endsMonthWithin(day, 1) });
const nthWeekday = fc.tuple(fc.nat(7), fc.nat(5)).map(([weekday, nth]): Field => ({
  text: nth ? `${weekday}#${nth}` : `${weekday}L`,
  has: (value, day) =>
    value === weekday && (nth ? Math.ceil(day.getUTCDate() / 7) === nth : endsMonthWithin(day, 7)),
}));

const fields = fc.tuple(
  field(0, 59),
  field(0, 23),
  field(1, 31, [], lastDay),
  field(1, 12, 'jan FEB March apr may jun jul aug sep oct nov december'.split(' ')),
  field(0, 7, 'sun Monday TUE wed thu fri sat'.split(' '), nthWeekday),
);
const textOf = (list: Field[]): string => list.map(({ text }) => text).join(' ');
const upTo = (count: number): number[] => [...Array(count).keys()];

holds(
  'a cron expression fires when its fields say, and is refused only if it never does',
  200,
  fc.tuple(fields, fc.integer({ min: 11_000, max: 30_000 })),
  ([list, firstDay]) => {
    const [minute, hour, date, month, weekday] = list;
    const firesOn = (day: Date): boolean => {
      const byDate = date.has(day.getUTCDate(), day);
      const byWeekday = weekday.has(day.getUTCDay(), day) || (day.getUTCDay() === 0 && weekday.has(7, day));
      const both = date.text.startsWith('*') || weekday.text.startsWith('*');
      return month.has(day.getUTCMonth() + 1, day) && (both ? byDate && byWeekday : byDate || byWeekday);
    };
    const daysWithin = (count: number): Date[] =>
      upTo(count)
        .map((index) => new Date((firstDay + index) * DAY))
        .filter(firesOn);
    if (!readOrRefuse(() => parseTiming(textOf(list)))) return expect(daysWithin(28 * 366)).toEqual([]);

    const [days, any] = [daysWithin(400), new Date(0)];
    const minutes = upTo(1440).filter((at) => hour.has(Math.floor(at / 60), any) && minute.has(at % 60, any));
    const calendar = calendarOf({ expression: textOf(list), zone: 'UTC', anchor: 0 });
    const [from, to] = [firstDay * DAY, (firstDay + 400) * DAY - 1];
    expect(calendar.count(from, to)).toBe(days.length * minutes.length);
    expect(listWithin(calendar, from, to, 50)).toEqual(
      days
        .slice(0, 50)
        .flatMap((day) => minutes.slice(0, 50).map((at) => +day + at * 60_000))
        .slice(0, 50),
    );
  },
);

holds(
  'a mistyped expression is refused, or has a next time and words',
  400,
  mistyped(fields.map(textOf)),
  (text) => {
    const timing = readOrRefuse(() => parseTiming(text));
    if (!timing) return;
    expect(calendarOf({ expression: text, zone: 'UTC', anchor: 0 }).next(0)).toBeGreaterThan(0);
    expect(parseTiming(timing.expression).expression).toBe(timing.expression);
    expect(parseCron(timing.expression).pattern).toEqual(parseCron(text.trim().replace(/\s+/g, ' ')).pattern);
    expectNoCrash(describeTiming(text));
  },
);

const oneLine = awkward.map((text) => text.replaceAll('\n', ''));
const gap = fc.constantFrom(' ', '\t', '  ');
/** Before a % or at the end, a backslash would escape what the test puts there. */
const piece = oneLine.map((text) => text.replace(/\\+(%|$)/g, '$1'));
const crontabLine = fc.oneof(
  fc.record({ comment: oneLine }),
  fc.record({
    name: fc.constantFrom('A', 'b_1', '__proto__'),
    value: oneLine,
    quote: fc.constantFrom('"', "'"),
    gap,
  }),
  fc.record({
    cron: fc.constantFrom('@daily', '*/5 1-3 * jan mon'),
    command: piece.map((text) => `x${text}`),
    input: fc.array(
      piece.map((text) => `${text}y`),
      { maxLength: 2 },
    ),
    gap,
  }),
);
const crontab = fc.tuple(fc.array(crontabLine), fc.constantFrom('\n', '\r\n')).map(([lines, end]) => ({
  lines,
  text: lines
    .map((line) => {
      if ('comment' in line) return ` #${line.comment}`;
      if ('name' in line) return [line.name, '=', line.quote + line.value + line.quote, ''].join(line.gap);
      const rest = [line.command, ...line.input].map((text) => text.replaceAll('%', '\\%')).join('%');
      return line.cron.replaceAll(' ', line.gap) + line.gap + rest;
    })
    .join(end),
}));

holds(
  'a crontab gives back the jobs and variables that were written into it',
  200,
  crontab,
  ({ lines, text }) => {
    const env = new Map<string, string>();
    const entries = lines.flatMap((line, index) => {
      if ('name' in line) env.set(line.name, line.value);
      if (!('cron' in line)) return [];
      const stdin = line.input.map((part) => `${part}\n`).join('') || null;
      return {
        line: index + 1,
        expression: line.cron,
        command: line.command,
        stdin,
        user: null,
        options: [],
        tz: null,
        env: Object.fromEntries(env),
      };
    });
    const table = parseCrontab(text, false);
    expect([table.entries, table.problems]).toEqual([entries, []]);
  },
);

holds(
  'each line of a mistyped crontab is a comment, a variable, a job or a problem, once',
  300,
  fc.tuple(mistyped(crontab.map(({ text }) => text)), fc.boolean()),
  ([text, system]) => {
    const { entries, assignments, problems } = parseCrontab(text, system);
    expect([...entries, ...assignments, ...problems].map(({ line }) => line).sort((a, b) => a - b)).toEqual(
      text.split(/\r\n|\r|\n/).flatMap((line, index) => (/^\s*(#|$)/.test(line) ? [] : [index + 1])),
    );
    for (const { message } of problems) expectNoCrash(message);
  },
);
