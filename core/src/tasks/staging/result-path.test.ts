import { homedir } from 'node:os';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { holds } from '../../../test/properties.ts';
import { findResultPath, resultPathOf } from './result-path.ts';
import { createTemporaryName, isTemporary, temporaryFileName } from './temporary-names.ts';

const cwd = '/jobs/{name}';
const ofFile = (out: string, rel: string) => resultPathOf({ out, cwd, file: { path: `/in/${rel}`, rel } });

test.each([
  ['Small/{reldir}/{stem}.jpg', 'a.png', '/jobs/{name}/Small/a.jpg'],
  ['Small/{reldir}/{stem}.jpg', '2026/May/a.b.png', '/jobs/{name}/Small/2026/May/a.b.jpg'],
  ['/out/{ext}/{name}', 'x/a.tar.GZ', '/out/GZ/a.tar.GZ'],
  ['../Small/{rel}', 'x/a.png', '/jobs/Small/x/a.png'],
  ['{dir}/{stem}-small.{ext}', 'x/a.png', '/in/x/a-small.png'],
  ['{dir}/../up/{name}', 'x/a.png', '/in/up/a.png'],
  ['{}.gz', 'x/a.log', '/in/x/a.log.gz'],
  ['{}', 'x/a.log', '/in/x/a.log'],
  ['{name}', '~', '/jobs/{name}/~'],
  ['{{name}}/{name}', '{stem}', '/jobs/{name}/{name}/{stem}'],
])('the template %s puts the result of %s at %s', (out, rel, expected) => {
  expect(ofFile(out, rel)).toBe(expected);
});

test("a job with no file has its template as it is written, and one with no template has no result's path", () => {
  expect(resultPathOf({ out: 'a/{stem}.gz', cwd: '~' })).toBe(`${homedir()}/a/{stem}.gz`);
  expect(resultPathOf({ cwd })).toBeUndefined();
});

test.each([
  ['Pages/{}.html', 'a/../b', '/w/Pages/b.html'],
  ['Pages/{}.html', '/etc/passwd', '/w/Pages/etc/passwd.html'],
  ['{}.gz', '/w/logs/a', '/w/logs/a.gz'],
  ['Pages/{name}', 'https://example.org/a/b.pdf', '/w/Pages/b.pdf'],
  ['Pages/{}', '..a', '/w/Pages/..a'],
])('the template %s puts the result of the line %s at %s', (out, line, expected) => {
  expect(resultPathOf({ out, cwd: '/w', line })).toBe(expected);
});

test.each([
  ['Pages/{}.html', '../x', 'outside /w/Pages.'],
  ['Pages/a-{}', '/../../x', 'outside /w/Pages.'],
  ['Pages/{}', '../Pages2/x', 'outside /w/Pages.'],
  ['{}.gz', '/etc/passwd', 'outside /w.'],
  ['{dir}/x', '/etc/passwd', 'outside /w.'],
  ['Pages/{}', 'a/', 'no name'],
  ['Pages/{}', 'a/b/..', 'no name'],
  ['Pages/{ext}', 'a', 'no name'],
])('the template %s refuses the line %s', (out, line, message) => {
  expect(() => resultPathOf({ out, cwd: '/w', line })).toThrow(message);
});

test('a file whose stem is two dots stays out of the folder above', () => {
  expect(() => ofFile('Small/{stem}/a.jpg', '...jpg')).toThrow('outside');
  expect(() => ofFile('{dir}/{stem}/a.jpg', '...jpg')).toThrow('outside /in.');
});

const textOf = (...pieces: string[]) =>
  fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 8 }).map((each) => each.join(''));

holds(
  'no line leads a result out of the fixed folder',
  2000,
  fc.tuple(
    textOf('/', 'x', '.', '{}', '{dir}', '{name}', '{stem}', '{ext}', '{reldir}'),
    textOf('/', '..', '.', 'a', '~', '{}', '/w/'),
  ),
  ([template, line]) => {
    const path = findResultPath({ out: `Out/{stem}${template}`, cwd: '/w', line });
    expect(path ?? '/w/Out/refused').toMatch(/^\/w\/Out\/./);
  },
);

test("a temporary folder and all in it are told from a user's own files", () => {
  const name = createTemporaryName();
  expect([name, `a/${name}`, `/a/${name}/b.jpg`, `a\\${name}\\b`].every(isTemporary)).toBe(true);
  expect([`x${name}`, `${name}.jpg`, '.lull-tmp-notes', 'a.jpg'].filter(isTemporary)).toEqual([]);
  expect(['a b.tar.gz', '50%d[0]*.jpg'].map(temporaryFileName)).toEqual(['a b.tar.gz', '50_d_0__.jpg']);
});
