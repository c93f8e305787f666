import { expect, test } from 'vitest';
import { formatMoment, formatPeriod, formatTick } from './calendar.ts';

const local = (text: string): string => new Date(text).toISOString();
const NOW = Date.parse('2027-03-01T12:00');

test('a moment omits the current year and zero seconds', () => {
  expect(formatMoment(local('2027-03-01T18:00'), NOW)).toBe('Mon 1 Mar, 18:00');
  expect(formatMoment(local('2028-02-29T00:00:30'), NOW)).toBe('Tue 29 Feb 2028, 00:00:30');
});

test('a moment can be formatted in another zone', () => {
  expect(formatMoment('2027-03-01T18:00:00Z', NOW, 'Asia/Tokyo')).toBe('Tue 2 Mar, 03:00');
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
