import { expect, test } from 'vitest';
import { DAY, HOUR, MINUTE, SECOND } from '../contract/index.ts';
import { certainMsBetween, readClocks } from './certain-time.ts';

const earlier = { wallAt: 100 * DAY, awakeMs: 5 * HOUR, upMs: 7 * HOUR };

function passed(wallMs: number, awakeMs: number, upMs: number, spanMs = HOUR, hasRebooted = false): number {
  const later = { wallAt: earlier.wallAt + wallMs, awakeMs, upMs };
  return certainMsBetween(earlier, later, { spanMs, hasRebooted: () => hasRebooted });
}

test.each([HOUR, DAY])('within a boot, setting the clock changes nothing for a span of %i ms', (spanMs) => {
  for (const wallMs of [MINUTE, 40 * DAY, -40 * DAY])
    expect(passed(wallMs, 5 * HOUR + MINUTE, 7 * HOUR + MINUTE + 10, spanMs)).toBe(MINUTE);
});

test('time asleep counts, less what the uptime may be wrong by', () => {
  expect(passed(0, 5 * HOUR + MINUTE, 15 * HOUR)).toBe(8 * HOUR - 2 * SECOND);
});

test('after a reboot only the uptime counts, for a span of up to an hour', () => {
  expect(passed(DAY, MINUTE, MINUTE, HOUR, true)).toBe(MINUTE);
});

test('for a longer span the time that the computer was off counts, but a clock set back takes nothing away', () => {
  expect(passed(DAY, MINUTE, MINUTE, HOUR + 1)).toBe(DAY);
  expect(passed(DAY, 8 * HOUR, 8 * HOUR, HOUR + 1, true)).toBe(DAY);
  expect(passed(-DAY, MINUTE, MINUTE, HOUR + 1)).toBe(MINUTE);
});

test('a clock with only wall time is believed, and setting it back counts as no time', () => {
  const at = (now: number) => readClocks({ now: () => now, after: () => () => {} });
  const options = { spanMs: SECOND, hasRebooted: () => false };
  expect(certainMsBetween(at(DAY), at(DAY + 5), options)).toBe(5);
  expect(certainMsBetween(at(DAY), at(5), options)).toBe(0);
});
