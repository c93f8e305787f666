import { expect, test } from 'vitest';
import { rangeOfLine } from './source-lines.ts';

const TEXT = 'steps:\n  - run: a\n\nend';

test('a line is found by its number, and one past the end is the last', () => {
  const lines = [1, 2, 3, 4, 9].map((line) => TEXT.slice(...rangeOfLine(TEXT, line)));
  expect(lines).toEqual(['steps:', '  - run: a', '', 'end', 'end']);
});
