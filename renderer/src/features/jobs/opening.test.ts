import { expect, test } from 'vitest';
import { findOpening } from './opening.ts';

test('only a wait for the queue’s own hours has an opening', () => {
  expect(findOpening('the hours of "nights" to open on Monday at 19:00', 'nights')).toBe(
    'on Monday at 19:00',
  );
  expect(findOpening('the hours of "nights" to open at 19:00', 'night')).toBeUndefined();
  expect(findOpening('mains power', 'nights')).toBeUndefined();
  expect(findOpening(null, 'nights')).toBeUndefined();
});
