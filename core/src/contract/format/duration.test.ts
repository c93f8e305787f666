import { expect, test } from 'vitest';
import { formatDuration, parseDuration } from './duration.ts';

test.each([
  ['90s', 90_000],
  ['10m', 600_000],
  ['1h30m', 5_400_000],
  ['2 days', 172_800_000],
  [' 1 Hour, 5 min ', 3_900_000],
  ['1.5h', 5_400_000],
  ['250ms', 250],
  ['0', 0],
])('%s is read as a duration', (text, ms) => {
  expect(parseDuration(text)).toBe(ms);
});

test.each(['', '10', 'soon', '-5m', '5 months', '1h30', '1e3s', '5m!', '99999999 weeks'])(
  '"%s" is refused with examples',
  (text) => {
    expect(() => parseDuration(text)).toThrow(
      expect.objectContaining({ code: 'invalid', hint: expect.stringContaining('1h30m') }),
    );
  },
);

test.each([999, 1500, 59_000, 60_000, 5_400_000, 90_000_000])(
  '%i ms is written so that it reads back',
  (ms) => {
    expect(parseDuration(formatDuration(ms))).toBe(ms);
  },
);
