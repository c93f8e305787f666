import { homedir } from 'node:os';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, test } from 'vitest';
import type { BatchSpec } from '../../contract/index.ts';
import { createMatcher, type Matcher } from './matcher.ts';

const matcherOf = (more: Partial<BatchSpec>): Matcher =>
  createMatcher({ folder: '/in', job: {}, ...more }, '/data');

async function filter(rels: string[], matches: Matcher['matchesFile']): Promise<string[]> {
  const answers = await Promise.all(rels.map(matches));
  return rels.filter((_, index) => answers[index]);
}

test.each([
  ['*.jpg', ['a.JPG', 'deep/er/a.jpg'], ['.jpg', '.a.jpg', '.git/a.jpg', 'a.jpg/b']],
  ['./*.jpg', ['a.jpg'], ['sub/a.jpg']],
  ['/in/sub/*', ['sub/a'], ['sub/deep/a', 'other/sub/a']],
  ['a/**/z', ['a/z', 'a/b/c/z'], ['a/bz', 'a/.b/z']],
  ['sub/**', ['sub/a', 'sub/b/c'], ['sub', 'sub/.a']],
  ['a**z', ['abz'], ['a/z']],
  ['{raw/**,top}/*.nef', ['raw/a.nef', 'raw/b/c/a.nef', 'top/a.nef'], ['top/b/a.nef']],
  ['{a,b}/**', ['a/x', 'b/x/y'], ['a', 'c/x']],
  ['{a..b}/x', ['a/x', 'b/x'], ['ax']],
  ['.*', ['.a', 'sub/.a'], ['a', '.git/.a']],
  ['[.]a', [], ['.a']],
  ['[!a]', ['b', '!'], ['A']],
  ['IMG_{0008..5000}.jpg', ['img_0008.jpg', 'IMG_5000.JPG'], ['IMG_0007.jpg', 'IMG_8.jpg', 'IMG_5001.jpg']],
  ['Copy (1)|+', ['copy (1)|+'], ['Copy 1', '+']],
  ['Album [2020]/*', ['Album [2020]/a', 'Album 2/a'], ['Album 1/a']],
  ['~$*.docx', ['~$report.docx'], ['report.docx']],
  ['ΟΔΟΣ', ['οδος', 'οδοσ'], ['οδο']],
  ['?', ['😀', 'ß', 'İ', '\n'], ['ab']],
])('%s matches %j and not %j', async (glob, wanted, unwanted) => {
  expect(await filter([...wanted, ...unwanted], matcherOf({ globs: [glob] }).matchesFile)).toEqual(wanted);
});

test.each([
  ['Verträge*', 'VERTRÄGE.pdf'],
  ['Vertr?ge', 'Verträge'],
  ['[äö]l', 'Öl'],
  ['사진?', '사진들'],
  ['/in/ガイド', 'ガイド'],
])('%s matches %s, whether either is composed or decomposed', async (pattern, name) => {
  for (const [typed, stored] of [
    ['NFC', 'NFD'],
    ['NFD', 'NFC'],
  ]) {
    const [patterns, rel] = [[pattern.normalize(typed)], name.normalize(stored)];
    const { matchesFile, matchesFolder } = matcherOf({ excludes: patterns });
    expect(await matcherOf({ globs: patterns }).matchesFile(rel)).toBe(true);
    expect([await matchesFile(rel), await matchesFolder(rel)]).toEqual([false, false]);
  }
});

test('an exclusion of all that is in a folder skips the folder, and no file beside it', async () => {
  const { matchesFile, matchesFolder } = matcherOf({ excludes: ['*/**'] });
  expect([await matchesFile('a'), await matchesFile('sub/a'), await matchesFolder('sub')]).toEqual([
    true,
    false,
    false,
  ]);
});

test('a pattern can start at the home folder', async () => {
  const { matchesFolder } = matcherOf({ folder: homedir(), excludes: ['~/Backups'] });
  expect(await filter(['Backups', 'old/Backups'], matchesFolder)).toEqual(['old/Backups']);
});

// Each of these would outlast the test run if it were matched by backtracking, or if its braces were expanded.
test.each([
  ['many stars', `${'*-'.repeat(40)}*.jpg`, '2026-12-25-'.repeat(22)],
  ['many folder wildcards', `${'**/a/'.repeat(40)}*.jpg`, `${'a/'.repeat(200)}b`],
  ['many braces', `${'{a,aa}'.repeat(100)}.jpg`, 'a'.repeat(150)],
  ['braces and brackets', `${'{[a],*}'.repeat(100)}.jpg`, 'a'.repeat(150)],
  ['nested braces', `${'{*,'.repeat(240)}b${'}'.repeat(240)}.jpg`, 'a'.repeat(150)],
  ['unclosed brackets', `{${'['.repeat(900)},*}.jpg`, 'a'],
  ['long ranges', `${'{1..999999999999}'.repeat(50)}.jpg`, '1'.repeat(200)],
])('a pattern with %s gives its answer', async (_kind, glob, name) => {
  const { matchesFile } = matcherOf({ globs: [glob] });
  expect([await matchesFile(`${name}.txt`), await matchesFile(`${name}.jpg`)]).toEqual([false, true]);
});

test('other work gets a turn between slow patterns', async () => {
  const events: string[] = [];
  const matching = matcherOf({ globs: Array<string>(3).fill('*a'.repeat(450)) }).matchesFile('a'.repeat(250));
  void matching.then(() => events.push('matched'));
  await nextTurn();
  await nextTurn();
  events.push('two turns');
  await matching;
  expect(events).toEqual(['two turns', 'matched']);
});
