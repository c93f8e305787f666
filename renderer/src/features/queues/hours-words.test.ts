import { parseHours } from '@lull/core/internal/contract';
import { expect, test } from 'vitest';
import { describeLength, findOpening } from './hours-words.ts';

test.each([
  ['9:00-5:00', 'lasts 20 hours, until 05:00 the next day'],
  ['Mon-Fri 12:00-13:30', 'lasts 1 hour 30 min'],
  ['22:00-00:00', 'lasts 2 hours'],
  ['Sat', 'lasts all day'],
])('%s %s', (text, words) => {
  expect(describeLength(parseHours(text))).toBe(words);
});

test('only a wait for the queue’s own hours has an opening', () => {
  expect(findOpening('the hours of "nights" to open on Monday at 19:00', 'nights')).toBe(
    'on Monday at 19:00',
  );
  expect(findOpening('the hours of "nights" to open at 19:00', 'night')).toBeUndefined();
  expect(findOpening('mains power', 'nights')).toBeUndefined();
  expect(findOpening(null, 'nights')).toBeUndefined();
});
