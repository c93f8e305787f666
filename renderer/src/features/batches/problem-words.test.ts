import { expect, test } from 'vitest';
import { describeProblems } from './problem-words.ts';

test('a problem has the name that its pass gives it', () => {
  expect(describeProblems({ problemCount: 3, refused: 2 }, 'file')).toBe('2 files refused, 1 path left out');
  expect(describeProblems({ problemCount: 3, refused: 2 }, 'line')).toBe('3 lines refused');
});
