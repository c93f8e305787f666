import { expect, test } from 'vitest';
import { indentAt, rangeOfLine } from './source-lines.ts';

const TEXT = 'steps:\n  - run: a\n\nend';

test('a line is found by its number, and one past the end is the last', () => {
  const lines = [1, 2, 3, 4, 9].map((line) => TEXT.slice(...rangeOfLine(TEXT, line)));
  expect(lines).toEqual(['steps:', '  - run: a', '', 'end', 'end']);
});

test('a new line takes the indent that lies before the caret', () => {
  expect([0, 6, 7, 8, 17].map((caret) => indentAt(TEXT, caret))).toEqual(['', '', '', ' ', '  ']);
});
