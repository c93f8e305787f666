import { parseHours } from '@lull/core/internal/contract';
import { expect, test } from 'vitest';
import { describeLength } from './hours-words.ts';

test.each([
  ['9:00-5:00', 'lasts 20 hours, until 05:00 the next day'],
  ['Mon-Fri 12:00-13:30', 'lasts 1 hour 30 min'],
  ['22:00-00:00', 'lasts 2 hours'],
  ['Sat', 'lasts all day'],
])('%s %s', (text, words) => {
  expect(describeLength(parseHours(text))).toBe(words);
});
