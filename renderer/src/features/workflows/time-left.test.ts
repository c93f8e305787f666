import { expect, test } from 'vitest';
import { formatTimeLeft } from './time-left.ts';

test.each([
  [-5000, '0s'],
  [59_999, '59s'],
  [60_000, '1m 00s'],
  [93_605_000, '1d 02h 00m 05s'],
])('%i ms left reads %s', (ms, words) => {
  expect(formatTimeLeft(ms)).toBe(words);
});
