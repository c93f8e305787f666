import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { OutputLines } from '../../contract/index.ts';
import { LineFinder } from './line-finder.ts';

function find(wanted: string, chunks: string[]): [line: number, text: string][] {
  const finder = new LineFinder(wanted);
  return chunks.flatMap((text, index) =>
    Array.from(
      finder.push({ text, cutBytes: 0 }, index === chunks.length - 1),
      ({ line, excerpt }): [number, string] => [line, excerpt()],
    ),
  );
}

test('it finds plain text in any case, and gives a line once', () => {
  expect(find('É.r(', ['éar(\né.R( é.r(\n\nlast é.r('])).toEqual([
    [2, 'é.R( é.r('],
    [4, 'last é.r('],
  ]);
});

test('it searches what a terminal would show', () => {
  const output =
    'disk \x1b[31mfull\x1b[0m\r\ndisk full\rcopied 100%\n\x1b]0;disk full\x07\0\ufffddisk full\n';
  expect(find('disk full', [output])).toEqual([
    [1, 'disk full'],
    [3, '\ufffddisk full'],
  ]);
  expect(find('31m', [output])).toEqual([]);
});

test('of a long line it gives the part around the match, with no half of an emoji', () => {
  const [[line, text] = []] = find('needle', [`\n${'😀'.repeat(5000)}xneedle${'😀'.repeat(5000)}\n`]);
  expect([line, text?.isWellFormed()]).toEqual([2, true]);
  expect(text).toMatch(/^…😀{49}xneedle😀{97}…$/u);
});

test('a match is found wherever the chunks and a long line are divided', () => {
  for (let before = 7990; before <= 8001; before += 1) {
    const text = `${'x'.repeat(before)}needle${'x'.repeat(9000)}\nneedle`;
    for (const at of [before + 3, 8000, 8001, 16_001])
      expect(find('needle', [text.slice(0, at), text.slice(at)]).map(([line]) => line)).toEqual([1, 2]);
  }
});

test('its numbers are those of the text that is shown, however the output is divided', async () => {
  const pieces = fc.constantFrom(...'ab\n\r\b\x1b[mK'.split(''), 'ab', '\x1b[0m', 'x'.repeat(7999));
  const property = fc.property(fc.array(pieces, { minLength: 1, size: 'medium' }), (chunks) => {
    let shown = '';
    const lines = new OutputLines({ write: (text) => void (shown += text), nextStyle: String });
    lines.append(chunks.join(''));
    lines.flush();
    expect(shown.split('\n')).toHaveLength(chunks.join('').split('\n').length);
    const expected = shown.split('\n').flatMap((text, index) => (text.includes('ab') ? [index + 1] : []));
    expect(find('AB', chunks).map(([line]) => line)).toEqual(expected);
  });
  await fc.assert(property, { seed: 20_270_302, numRuns: 500 });
});
