import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { OutputLog } from './output-log.ts';
import { createMatcher, firstMatchFrom, matchAt } from './output-matches.ts';
import type { OutputMatches } from './output-matches.ts';

function find(wanted: string, text: string): OutputMatches {
  const log = new OutputLog();
  log.append(text);
  return createMatcher(wanted)(log.blocks());
}

const linesOf = (matches: OutputMatches): (number | undefined)[] =>
  Array.from({ length: matches.count }, (_, index) => matchAt(matches, index)?.line);

test('it finds plain text in any case, through colours, and counts each match on a line', () => {
  expect(linesOf(find('é.r', 'É.R\néar\n\x1b[31mé\x1b[0m.r é.r\n'))).toEqual([1, 3, 3]);
  expect(find('', 'anything').count).toBe(0);
});

test('a match is found once wherever a long line is divided, and each block knows its part', () => {
  for (let before = 15_994; before <= 16_000; before += 1) {
    const matches = find('needle', `${'x'.repeat(before)}needle${'x'.repeat(100)}\nneedle`);
    expect(linesOf(matches)).toEqual([1, 2]);
    expect([...matches.byBlock.values()].at(-1)?.carried).toBe(before < 16_000 ? before - 15_994 : 0);
  }
});

test('the first match from a line is on it or below it, or else the first of all', () => {
  const matches = find('hit', `hit\n${'miss\n'.repeat(300)}hit hit\nmiss\nhit\nmiss\n`);
  expect([1, 2, 302, 303, 304, 305].map((line) => firstMatchFrom(matches, line))).toEqual([0, 1, 1, 3, 3, 0]);
});

test('as the output grows, the matches are those of the text that is saved', async () => {
  const pieces = fc.constantFrom('a', 'aa', 'b', '\n', '\r', '\x1b[1m', 'a'.repeat(7999), 'b\n'.repeat(60));
  const property = fc.property(fc.array(pieces, { maxLength: 14 }), (chunks) => {
    const [log, match] = [new OutputLog(), createMatcher('aaa')];
    for (const chunk of chunks) {
      log.append(chunk);
      match(log.blocks());
    }
    const saved = log.text().split('\n');
    const lines = saved.flatMap((line, index) => (line.match(/aaa/g) ?? []).map(() => index + 1));
    const matches = match(log.blocks());
    expect([matches.count, matchAt(matches, matches.count - 1)?.line]).toEqual([lines.length, lines.at(-1)]);
  });
  await fc.assert(property, { seed: 20_270_302, numRuns: 200 });
});
