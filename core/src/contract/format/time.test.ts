import { expect, test, vi } from 'vitest';
import { formatClock, formatDay, formatMoment, formatPeriod, formatTick, formatTime } from './time.ts';

const local = (text: string): string => new Date(text).toISOString();
const NOW = Date.parse('2027-03-01T12:00');

test('a moment omits the current year and zero seconds', () => {
  expect(formatMoment(local('2027-03-01T18:00'), NOW)).toBe('Mon 1 Mar, 18:00');
  expect(formatMoment(local('2028-02-29T00:00:30'), NOW)).toBe('Tue 29 Feb 2028, 00:00:30');
});

test('a time in another zone names it, unless its heading does', () => {
  vi.stubEnv('TZ', 'Europe/Paris');
  const [at, later, zone] = ['2027-03-01T18:00:00Z', '2027-03-02T18:00:00Z', 'Asia/Tokyo'];
  expect(formatMoment(at, NOW, zone)).toBe('Tue 2 Mar, 03:00 (Asia/Tokyo)');
  expect(formatMoment(at, NOW, zone, { named: false })).toBe('Tue 2 Mar, 03:00');
  expect(formatTime(at, zone)).toBe('2027-03-02 03:00:00 (Asia/Tokyo)');
  expect(formatPeriod(at, later, NOW, zone)).toBe('Tue 2 Mar, 03:00 to Wed 3 Mar, 03:00 (Asia/Tokyo)');
  expect([formatDay(at, zone), formatClock(at, zone)]).toEqual(['2027-03-02', '03:00']);
});

test("the reader's own zone is not named, by any of its names, until the reader moves", () => {
  const at = '2027-03-01T18:00:00Z';
  vi.stubEnv('TZ', 'Asia/Kolkata');
  expect(formatTime(at, 'Asia/Kolkata')).toBe('2027-03-01 23:30:00');
  expect(formatTime(at, 'Asia/Calcutta')).toBe('2027-03-01 23:30:00');
  vi.stubEnv('TZ', 'UTC');
  expect(formatTime(at, 'Etc/UTC')).toBe('2027-03-01 18:00:00');
  expect(formatTime(at, 'Asia/Kolkata')).toBe('2027-03-01 23:30:00 (Asia/Kolkata)');
});

test.each([
  ['2027-11-07T04:59:59Z', '00:59:59'],
  ['2027-11-07T05:00:00Z', '01:00:00 UTC-04:00'],
  ['2027-11-07T06:00:00Z', '01:00:00 UTC-05:00'],
  ['2027-11-07T06:59:59Z', '01:59:59 UTC-05:00'],
  ['2027-11-07T07:00:00Z', '02:00:00'],
])('only a time in a repeated hour has its offset: %s', (at, clock) => {
  vi.stubEnv('TZ', 'America/New_York');
  expect(formatTime(at)).toBe(`2027-11-07 ${clock}`);
  vi.stubEnv('TZ', 'UTC');
  expect(formatTime(at, 'America/New_York')).toBe(`2027-11-07 ${clock} (America/New_York)`);
});

test('the current year is that of the zone', () => {
  const now = Date.parse('2026-12-31T20:00:00Z');
  const format = (zone: string): string => formatMoment('2027-01-01T12:00:00Z', now, zone, { named: false });
  expect([format('Asia/Tokyo'), format('UTC')]).toEqual(['Fri 1 Jan, 21:00', 'Fri 1 Jan 2027, 12:00']);
});

test('a time in a zone that this runtime lacks is given in UTC', () => {
  expect(formatTime('2027-03-01T18:00:00Z', 'Europe/Newtown')).toBe(
    '2027-03-01 18:00:00 UTC (Europe/Newtown)',
  );
});

test('a period names its last day only if it differs from the first', () => {
  const from = local('2027-03-01T18:00');
  expect(formatPeriod(from, from, NOW)).toBe('Mon 1 Mar, 18:00');
  expect(formatPeriod(from, local('2027-03-01T23:59'), NOW)).toBe('Mon 1 Mar, 18:00 to 23:59');
  expect(formatPeriod(from, local('2027-03-02T00:00'), NOW)).toBe('Mon 1 Mar, 18:00 to Tue 2 Mar, 00:00');
});

test('a tick at midnight names the day', () => {
  expect(formatTick(NOW, false)).toBe('12:00');
  expect(formatTick(Date.parse('2027-03-02T00:00'), false)).toBe('Tue 2');
  expect(formatTick(Date.parse('2027-03-02T00:00'), true)).toBe('2 Mar');
});
