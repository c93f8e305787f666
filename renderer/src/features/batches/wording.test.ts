import { expect, test } from 'vitest';
import { describeMatches, describeToRun } from './wording.ts';

test('an incomplete count is not shown as the total', () => {
  expect(describeMatches({ matched: 3000, toRun: 3000, complete: true })).toBe('3,000 files match');
  expect(describeMatches({ matched: 3000, toRun: 3000, complete: false })).toBe('At least 3,000 files match');
  expect(describeMatches({ matched: 0, toRun: 0, complete: false })).toBe('No file matches so far');
});

test('files that a pass would skip are counted separately', () => {
  expect(describeToRun({ matched: 12, toRun: 11, complete: true })).toBe(
    '11 to run; 1 already done or in progress.',
  );
});
