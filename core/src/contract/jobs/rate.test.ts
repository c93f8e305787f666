import { expect, test } from 'vitest';
import { formatRate, parseRate } from './rate.ts';

test.each([
  ['2/s', 2, 1000],
  ['30/m', 30, 60_000],
  ['100/1h', 100, 3_600_000],
  ['1/5s', 1, 5000],
  [' 5 / 1h 30m ', 5, 5_400_000],
  ['30 per minute', 30, 60_000],
  ['100000/day', 100_000, 86_400_000],
])('"%s" is a rate', (text, count, periodMs) => {
  expect(parseRate(text)).toEqual({ count, periodMs });
  expect(parseRate(formatRate({ count, periodMs }))).toEqual({ count, periodMs });
});

test.each([
  ['2', 'is not a rate'],
  ['-1/s', 'is not a rate'],
  ['2/', 'is not a rate'],
  ['0/s', 'at least one start'],
  ['0.5/s', 'not a whole number'],
  ['100001/d', 'at most 100,000'],
  ['2/5', 'has no unit'],
  ['2/0s', 'longer than zero'],
  ['2/fortnight', 'is not a duration'],
  [`${'1'.repeat(101)}/s`, 'longer than 100 characters'],
])('"%s" is refused', (text, cause) => {
  expect(() => parseRate(text)).toThrow(cause);
});
