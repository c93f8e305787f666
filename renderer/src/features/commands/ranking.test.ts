import { expect, test } from 'vitest';
import { rank } from './ranking.ts';

test.each([
  [' RECOVER ', 'Recover', 0],
  ['recover', 'Recovery', 1],
  ['job new', 'New job', 2],
  ['add job', 'New job', 3],
  ['add queue', 'New job', null],
])('%j ranks %j as %s', (typed, title, expected) => {
  expect(rank(typed, title, 'Add')).toBe(expected);
});
