import { expect, test } from 'vitest';
import { lastLines, tagLines } from './output-sink.ts';

test.each([
  ['a\nb\nc\n', 2, 'b\nc\n'],
  ['a\nb\nc', 1, 'c'],
  ['a\nb\n', 5, 'a\nb\n'],
  ['\n\n\n', 2, '\n\n'],
  ['\na\n', 1, 'a\n'],
  ['\na\n', 2, '\na\n'],
  ['a\n', 0, ''],
  ['', 3, ''],
])('the last lines of %j, %i of them, are %j', (text, count, expected) => {
  expect(lastLines(Buffer.from(text), count).toString()).toBe(expected);
});

test('each line gets one tag, wherever the output was split', async () => {
  const text = 'één\n\nlast';
  for (let at = 0; at <= Buffer.byteLength(text); at += 1) {
    const written = [];
    const { write, end } = tagLines('x', async (bytes) => void written.push(bytes));
    await write(Buffer.from(text).subarray(0, at));
    await write(Buffer.from(text).subarray(at));
    await end();
    expect(Buffer.concat(written).toString()).toBe('x\téén\nx\t\nx\tlast\n');
  }
});
