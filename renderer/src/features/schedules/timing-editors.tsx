import { plural } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import type { FieldReader } from '../../data/fields.ts';
import { Field, Select } from '../../ui/fields.tsx';
import type { Bind } from '../../ui/form.tsx';
import {
  isUpTo,
  readMinute,
  readTimeOfDay,
  readWeekdays,
  splitEveryDay,
  splitOnceADay,
  stepped,
  writeWeekdays,
} from './timing-cron.ts';
import { Weekdays } from './timing-weekdays.tsx';

/** The fields of all editors. They share one draft, so that a time of day survives a change of editor. */
export const BLANK_TIMING_VALUES = {
  everyMinutes: '15',
  everyHours: '1',
  minute: '0',
  time: '09:00',
  /** One digit for each day, with 0 for Sunday. */
  weekdays: '12345',
  /** `L` is the last day. */
  monthDay: '1',
  expression: '',
};
export type TimingValues = typeof BLANK_TIMING_VALUES;

export interface TimingEditor {
  label: string;
  /** The values that mean exactly this expression, or undefined if this editor cannot show it. */
  read: (expression: string) => Partial<TimingValues> | undefined;
  /** Returns the expression, and reports invalid values to `fields`. */
  write: (values: TimingValues, fields: FieldReader<TimingValues>) => string;
  /** The controls next to and under the Repeat menu. */
  beside?: (bind: Bind<TimingValues>) => ReactNode;
  below?: (bind: Bind<TimingValues>) => ReactNode;
}

// A cron step restarts each hour or day, so only these steps give even intervals.
const MINUTE_STEPS = ['1', '2', '3', '4', '5', '6', '10', '12', '15', '20', '30'];
const HOUR_STEPS = ['1', '2', '3', '4', '6', '8', '12'];

const MONTH_DAYS = [
  ...Array.from({ length: 31 }, (_, index) => [`${index + 1}`, `${index + 1}`] as const),
  ['L', 'Last'] as const,
];

const steps = (values: string[], unit: string): [string, string][] =>
  values.map((step) => [step, plural(Number(step), unit)]);

const timeField = (bind: Bind<TimingValues>): ReactNode => (
  <Field label="At" placeholder="18:30" {...bind.time} />
);

function writeTime(fields: FieldReader<TimingValues>): string | undefined {
  fields.required('time', 'Give a time like 07:00 or 18:30.');
  return fields.optional('time', readTimeOfDay);
}

/** The choices of the Repeat menu. A stored timing opens in the first one that can read it. */
export const TIMING_EDITORS = {
  minutes: {
    label: 'Every few minutes',
    read(expression) {
      const cron = splitEveryDay(expression);
      const everyMinutes = MINUTE_STEPS.find((step) => stepped(step) === cron?.minute);
      return everyMinutes && cron?.hour === '*' ? { everyMinutes } : undefined;
    },
    write: ({ everyMinutes }) => `${stepped(everyMinutes)} * * * *`,
    beside: (bind) => <Select label="Every" options={steps(MINUTE_STEPS, 'minute')} {...bind.everyMinutes} />,
  },
  hourly: {
    label: 'Hourly',
    read(expression) {
      const { minute = '', hour } = splitEveryDay(expression) ?? {};
      const everyHours = HOUR_STEPS.find((step) => stepped(step) === hour);
      return everyHours && isUpTo(minute, 59) ? { everyHours, minute } : undefined;
    },
    write: ({ everyHours }, fields) =>
      `${fields.optional('minute', readMinute) ?? 0} ${stepped(everyHours)} * * *`,
    beside: (bind) => (
      <>
        <Select label="Every" options={steps(HOUR_STEPS, 'hour')} {...bind.everyHours} />
        <Field label="At minute" placeholder="0" {...bind.minute} />
      </>
    ),
  },
  daily: {
    label: 'Daily',
    read(expression) {
      const { time, day, weekday } = splitOnceADay(expression) ?? {};
      return time && day === '*' && weekday === '*' ? { time } : undefined;
    },
    write: (_values, fields) => `${writeTime(fields)} * * *`,
    beside: timeField,
  },
  weekly: {
    label: 'On chosen weekdays',
    read(expression) {
      const { time, day, weekday = '' } = splitOnceADay(expression) ?? {};
      const weekdays = readWeekdays(weekday);
      return time && day === '*' && weekdays ? { time, weekdays } : undefined;
    },
    write: (_values, fields) =>
      `${writeTime(fields)} * * ${writeWeekdays(fields.required('weekdays', 'Choose at least one day.'))}`,
    beside: timeField,
    below: (bind) => <Weekdays {...bind.weekdays} />,
  },
  monthly: {
    label: 'Monthly',
    read(expression) {
      const { time, day = '', weekday } = splitOnceADay(expression) ?? {};
      if (!time || weekday !== '*') return undefined;
      if (day === 'l') return { time, monthDay: 'L' };
      return isUpTo(day, 31) && Number(day) > 0 ? { time, monthDay: String(Number(day)) } : undefined;
    },
    write: ({ monthDay }, fields) => `${writeTime(fields)} ${monthDay} * *`,
    beside: (bind) => (
      <>
        <Select label="On day" options={MONTH_DAYS} {...bind.monthDay} />
        {timeField(bind)}
      </>
    ),
  },
  boot: {
    label: 'When the machine starts',
    read: (expression) => (expression === '@reboot' ? {} : undefined),
    write: () => '@reboot',
  },
  cron: {
    label: 'By a cron expression',
    read: () => ({}),
    write: (_values, fields) => fields.required('expression', 'Give a cron expression, such as 0 7 * * 1-5.'),
    beside: (bind) => (
      <Field code label="Cron expression" hint="Minute, hour, day, month, weekday." {...bind.expression} />
    ),
  },
} satisfies Record<string, TimingEditor>;
