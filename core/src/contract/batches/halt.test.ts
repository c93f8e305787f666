import { expect, test } from 'vitest';
import { HALT_AFTER, isHaltDue, type HaltAfter } from './halt.ts';

test.each<[limit: HaltAfter, ended: number, left: number, haltsAt: number]>([
  [1, 1, 0, 1],
  [5, 90_000, 10_000, 5],
  ['10%', 10, 99_990, 10],
  ['10%', 10, Infinity, 10],
  ['10%', 1000, Infinity, 100],
  ['10%', 3, 27, 3],
  ['10%', 2, 3, 2],
  ['1%', 2, 100_000, 2],
  ['0.7%', 1000, 5, 7],
  ['100%', 100, 5, 100],
])('%s with %i ended and %d left halts at %i failures, and not before', (haltAfter, ended, left, haltsAt) => {
  expect(isHaltDue({ haltAfter, ended, failed: haltsAt - 1 }, left)).toBe(false);
  expect(isHaltDue({ haltAfter, ended, failed: haltsAt }, left)).toBe(true);
});

test('a number or a percentage is read, and anything else is refused', () => {
  expect(['5', ' 10 % ', '0.5%', '100%'].map((text) => HALT_AFTER.parse(text))).toEqual([
    5,
    '10%',
    '0.5%',
    '100%',
  ]);
  for (const text of ['0', '0%', '101%', '-1', '1.5', 'five', '', '9'.repeat(30), 'soon,fail=1'])
    expect(() => HALT_AFTER.parse(text)).toThrow('is not a number of failures');
});
