import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { scaled, SEED, textOf } from '../../../../test/properties.ts';
import { compileGlob, toGlobPath } from './glob.ts';

const LETTERS = Array.from('abBcZ012éÉ😀');
const SIGNS = Array.from('-.,!^[]{}()|+@ $');
const NAME = textOf([...LETTERS, ...LETTERS, ...SIGNS, '*', '\\', '\n'], 4);

const CLASSES = ['alpha', 'digit', 'upper', 'lower', 'alnum', 'space', 'xdigit'].map((name) => `[:${name}:]`);
const BRACKETS = fc
  .tuple(
    fc.constantFrom('', '', '!', '^', ']', '!]', '-'),
    textOf(
      [...LETTERS, ...CLASSES, 'a-c', 'A-B', '0-1', 'c-a', 'Z-a', '\\]', '\\-', '*', '?', '^', ','],
      3,
      1,
    ),
    fc.constantFrom('', '', '-'),
  )
  .map((parts) => `[${parts.join('')}]`);
const RANGES = ['{0..2}', '{12..0..2}', '{00..11}', '{-1..1}', '{a..c}', '{C..A..2}', '{1..a}', '{a}', '{}'];

const { pattern: WELL_FORMED } = fc.letrec<{ pattern: string; part: string }>((tie) => ({
  pattern: fc.array(tie('part'), { maxLength: 3 }).map((parts) => parts.join('')),
  part: fc.oneof(
    { maxDepth: 2 },
    fc.constantFrom('*', '*', '**', '?', ...LETTERS),
    fc.constantFrom('*', '?', '\\*', '\\[', '\\{', '\\\\', ...Array.from('-.!^()|+@ $')),
    BRACKETS,
    fc.constantFrom(...RANGES),
    fc.array(tie('pattern'), { minLength: 2, maxLength: 3 }).map((choices) => `{${choices.join(',')}}`),
  ),
}));
// Bash matches nothing with a range that is cut off, as in `[a-`, so the dash is left to the patterns above.
const UNBALANCED = textOf(Array.from('aB1**?[]{{}},,!^'), 7);

/** For each pattern, the names that bash lists. The leading `?` makes bash ignore case in a pattern of plain text too. */
function askBash(patterns: string[], names: string[]): string[][] {
  const folder = mkdtempSync(join(tmpdir(), 'lull-glob-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const name of names) writeFileSync(join(folder, name), '');
  const lines = patterns.map((pattern) => `printf '%s\\0' ${pattern.replace(/[()| $]/g, '\\$&')} /`);
  const output = execFileSync('bash', ['-O', 'nocaseglob', '-O', 'nullglob', '-O', 'globasciiranges'], {
    cwd: folder,
    input: lines.join('\n'),
    env: { PATH: process.env.PATH, LC_ALL: 'C.UTF-8' },
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  return output.split('/\0').map((listed) => [...new Set(listed.split('\0').filter(Boolean))].sort());
}

test.runIf(process.platform === 'linux').each([
  ['well-formed', WELL_FORMED],
  ['unbalanced', UNBALANCED],
])('%s patterns match the names that they match in bash', async (_kind, arbitrary) => {
  const drawn = [
    ...LETTERS,
    ...SIGNS,
    '10',
    '02',
    '-1',
    '{a}',
    ...(await fc.sample(NAME, { seed: SEED, numRuns: 300 })),
  ];
  const names = [...new Set(drawn)].map((name) => `x${name}`).sort();
  const patterns = (await fc.sample(arbitrary, { seed: SEED, numRuns: scaled(600) })).map(
    (pattern) => `?${pattern}`,
  );
  const listed = askBash(patterns, names);
  const paths = names.map(toGlobPath);
  for (const [index, pattern] of patterns.entries()) {
    const matched = paths.filter(compileGlob(pattern, false)).map(({ chars }) => chars.join(''));
    expect.soft({ pattern, names: matched }).toEqual({ pattern, names: listed[index] });
  }
  expect(listed.filter((found) => found.length > 0).length).toBeGreaterThan(patterns.length / 5);
});
