import { LullError } from '@lull/core/internal/contract';
import { FieldReader } from '../../data/fields.ts';
import type { FieldErrors } from '../../data/fields.ts';

/** When to run, as chosen. Only the fields of the chosen way to repeat count. */
export interface TimingDraft {
  repeat: 'minutes' | 'hourly' | 'daily' | 'weekly' | 'monthly' | 'boot' | 'cron';
  everyMinutes: string;
  everyHours: string;
  minute: string;
  time: string;
  /** One digit for each day, with 0 for Sunday. */
  weekdays: string;
  /** `L` is the last. */
  monthDay: string;
  cron: string;
}

export const BLANK_TIMING: TimingDraft = {
  repeat: 'daily',
  everyMinutes: '15',
  everyHours: '1',
  minute: '0',
  time: '09:00',
  weekdays: '12345',
  monthDay: '1',
  cron: '',
};

/** Cron starts over each hour and each day, so only these steps keep an even pace. */
export const MINUTE_STEPS = ['1', '2', '3', '4', '5', '6', '10', '12', '15', '20', '30'];
export const HOUR_STEPS = ['1', '2', '3', '4', '6', '8', '12'];

const DAY_NAMES = ['sun', 'mon', 'tue', 'wed', 'thu', 'fri', 'sat'];
const NICKNAMES = new Map([
  ['@hourly', '0 * * * *'],
  ['@daily', '0 0 * * *'],
  ['@midnight', '0 0 * * *'],
  ['@weekly', '0 0 * * 0'],
  ['@monthly', '0 0 1 * *'],
]);

const isUpTo = (text: string, most: number): boolean => /^\d\d?$/.test(text) && Number(text) <= most;
const stepped = (step: string): string => (step === '1' ? '*' : `*/${step}`);

function readMinute(text: string): number {
  if (isUpTo(text.trim(), 59)) return Number(text);
  throw new LullError('invalid', 'Give a minute from 0 to 59.');
}

/** The minute and hour fields of `7:30`, `19:30` or `7:30 pm`. */
function readClock(text: string): string {
  const [, hour = '', minute = '0', half] =
    /^(\d\d?)(?:[:.](\d\d))?\s*([ap]m)?$/.exec(text.trim().toLowerCase()) ?? [];
  if (!isUpTo(hour, half ? 12 : 23) || !isUpTo(minute, 59))
    throw new LullError('invalid', 'Give a time like 07:00 or 18:30.');
  return `${Number(minute)} ${half ? (Number(hour) % 12) + (half === 'pm' ? 12 : 0) : Number(hour)}`;
}

function writeWeekdays(digits: string): string {
  const days = digits.split('').toSorted();
  return days.length > 2 && '0123456'.includes(days.join('')) ? `${days[0]}-${days.at(-1)}` : days.join(',');
}

/** The cron is only to be used when there are no errors. */
export function readTiming(draft: TimingDraft): { cron: string; errors: FieldErrors<TimingDraft> } {
  const fields = new FieldReader(draft);
  const clock = (): string | undefined => {
    fields.required('time', 'Give a time like 07:00 or 18:30.');
    return fields.optional('time', readClock);
  };
  const writers: Record<TimingDraft['repeat'], () => string> = {
    minutes: () => `${stepped(draft.everyMinutes)} * * * *`,
    hourly: () => `${fields.optional('minute', readMinute) ?? 0} ${stepped(draft.everyHours)} * * *`,
    daily: () => `${clock()} * * *`,
    weekly: () => `${clock()} * * ${writeWeekdays(fields.required('weekdays', 'Choose at least one day.'))}`,
    monthly: () => `${clock()} ${draft.monthDay} * *`,
    boot: () => '@reboot',
    cron: () => fields.required('cron', 'Give a cron expression, such as 0 7 * * 1-5.'),
  };
  return { cron: writers[draft.repeat](), errors: fields.errors };
}

function weekdaysOf(field: string): string | undefined {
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

function simpleForm(cron: string): Partial<TimingDraft> | undefined {
  if (cron === '@reboot') return { repeat: 'boot' };
  const fields = (NICKNAMES.get(cron) ?? cron).split(/\s+/);
  const [minute = '', hour = '', day = '', month, weekday = ''] = fields;
  if (fields.length !== 5 || month !== '*') return undefined;

  const everyDay = day === '*' && weekday === '*';
  const everyMinutes = MINUTE_STEPS.find((step) => stepped(step) === minute);
  if (everyDay && hour === '*' && everyMinutes) return { repeat: 'minutes', everyMinutes };
  if (!isUpTo(minute, 59)) return undefined;
  const everyHours = HOUR_STEPS.find((step) => stepped(step) === hour);
  if (everyDay && everyHours) return { repeat: 'hourly', everyHours, minute };
  if (!isUpTo(hour, 23)) return undefined;

  const time = `${hour.padStart(2, '0')}:${minute.padStart(2, '0')}`;
  if (everyDay) return { repeat: 'daily', time };
  const weekdays = day === '*' && weekdaysOf(weekday);
  if (weekdays) return { repeat: 'weekly', time, weekdays };
  if (weekday !== '*') return undefined;
  if (day === 'l') return { repeat: 'monthly', time, monthDay: 'L' };
  return isUpTo(day, 31) && Number(day) > 0
    ? { repeat: 'monthly', time, monthDay: String(Number(day)) }
    : undefined;
}

/** The simple form where one means exactly the same, and otherwise the cron as it is. */
export function timingOf(cron: string): TimingDraft {
  return { ...BLANK_TIMING, repeat: 'cron', cron, ...simpleForm(cron.trim().toLowerCase()) };
}
