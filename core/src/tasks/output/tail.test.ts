import { expect, test } from 'vitest';
import { createSandbox } from '../../../test/world.ts';
import { storeOutputAt } from './output-pieces.ts';
import { RunFiles } from './run-files.ts';
import { readTail, tailOf } from './tail.ts';

test.each([
  ['colours and titles', '\x1b]0;my title\x07\x1b[31mfatal\x1b[0m: no\0 repo\x07\n', 'fatal: no repo'],
  ['earlier frames', '1%\r50%\r99%\r\r\nfailed\r\n', '99%\nfailed'],
  ['empty lines, rules and repeats', 'a\n\n-----\nretry\nretry\n  ^^^\n', 'a\nretry'],
  ['all but ten lines', [...Array(12).keys()].join('\n'), '2\n3\n4\n5\n6\n7\n8\n9\n10\n11'],
  ['the end of a long line', `ab${'😀'.repeat(200)}`, `ab${'😀'.repeat(148)}…`],
])('a tail leaves out %s', (_what, output, tail) => {
  expect(tailOf(output)).toBe(tail);
});

test('the tail is the end of the output, also when its size was not recorded, and is empty once that is gone', () => {
  const files = new RunFiles(createSandbox().path('runs'));
  const output = Buffer.from(`${'same\n'.repeat(200_000)}last\n`);
  storeOutputAt(files, 1, 0, output);
  for (const outputBytes of [output.length, 0])
    expect(readTail(files, { id: 1, outputBytes })).toMatch(/same\nlast$/);
  expect(readTail(files, { id: 2, outputBytes: 9 })).toBe('');
});
