import { expect, test } from 'vitest';
import { BLANK_TIMING, readTiming, timingOf } from './timing-draft.ts';
import type { TimingDraft } from './timing-draft.ts';

test.each<[string, Partial<TimingDraft>]>([
  ['* * * * *', { repeat: 'minutes', everyMinutes: '1' }],
  ['*/15 * * * *', { repeat: 'minutes', everyMinutes: '15' }],
  ['5 */6 * * *', { repeat: 'hourly', everyHours: '6', minute: '5' }],
  ['30 2 * * *', { repeat: 'daily', time: '02:30' }],
  ['0 7 * * 1-5', { repeat: 'weekly', time: '07:00', weekdays: '12345' }],
  ['0 7 * * 0,6', { repeat: 'weekly', time: '07:00', weekdays: '06' }],
  ['0 0 L * *', { repeat: 'monthly', time: '00:00', monthDay: 'L' }],
  ['@reboot', { repeat: 'boot' }],
])('%s and its simple form convert to each other', (expression, form) => {
  expect(timingOf(expression)).toMatchObject(form);
  expect(readTiming({ ...BLANK_TIMING, ...form })).toEqual({ expression, errors: {} });
});

test.each([
  ['@weekly', '0'],
  ['0 7 * * SAT-sun', '06'],
  ['0 7 * * 5-7,mon', '0156'],
])('%s opens as chosen days', (expression, weekdays) => {
  expect(timingOf(expression)).toMatchObject({ repeat: 'weekly', weekdays });
});

test.each([
  '*/7 * * * *',
  '0 7 1 * 1',
  '0 7 * 6 *',
  '0 0 7 * * *',
  '0 7 * * 1#2',
  '0 7 * * 5L',
  '0 9-17 * * *',
  '0 * * * 1',
  '@yearly',
])('%s has no simple form, and stays as it is', (expression) => {
  expect(timingOf(expression)).toMatchObject({ repeat: 'cron', expression });
});

test.each([
  ['7', '0 7'],
  ['7:30 PM', '30 19'],
  ['12am', '0 0'],
  ['23:59', '59 23'],
])('the time %s is understood', (time, fields) => {
  expect(readTiming({ ...BLANK_TIMING, time }).expression).toBe(`${fields} * * *`);
});

test.each<[Partial<TimingDraft>, keyof TimingDraft]>([
  [{ time: '24:00' }, 'time'],
  [{ time: '' }, 'time'],
  [{ repeat: 'hourly', minute: '60', time: 'unused' }, 'minute'],
  [{ repeat: 'weekly', weekdays: '' }, 'weekdays'],
  [{ repeat: 'cron' }, 'expression'],
])('%j is refused with an error on that field', (typed, field) => {
  expect(Object.keys(readTiming({ ...BLANK_TIMING, ...typed }).errors)).toEqual([field]);
});
