import { expect, test } from 'vitest';
import { jobParts, sumOf, timerParts } from './parts.ts';

test('the parts of a sweep add up to its due rows, with restored rows apart', () => {
  const fates = {
    fired: 1,
    redelivered: 2,
    retired: 4,
    superseded: 8,
    retireFailures: 16,
    fireFailures: 32,
    orphans: 64,
  };
  const parts = timerParts({ ...fates, due: 127, rearmed: 500, maxLateMs: 9 });
  expect(sumOf(parts)).toBe(127);
  expect(parts.at(-1)).toEqual({ name: 'rearmed', count: 500, word: 'restored', fill: null });
});

test('jobs whose files no longer exist are labelled as cancelled', () => {
  expect(jobParts({ adopted: 0, reclaimed: 0, reaped: 1 })).toMatchObject([
    { name: 'reaped', word: 'cancelled' },
  ]);
});

test('a count of zero is left out', () => {
  expect(jobParts({ adopted: 0, reclaimed: 2, reaped: 0 })).toMatchObject([{ name: 'reclaimed', count: 2 }]);
});
