import { appendFileSync, mkdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { awkward, holds } from '../../test/properties.ts';
import { createSandbox } from '../../test/world.ts';
import { describeProgress, progress } from '../contract/index.ts';
import { parseProgress, ProgressFile } from './progress-file.ts';

function shown(content: string | Uint8Array, secrets: string[] = []): string | null {
  const file = new ProgressFile(createSandbox().write('progress', content), secrets);
  file.read();
  return file.latest ? describeProgress(file.latest) : file.problem;
}

test.each([
  ['3/10', { done: 3, total: 10 }],
  [' 3 / 10 copying a.txt ', { done: 3, total: 10, note: 'copying a.txt' }],
  ['3/10: copying', { done: 3, total: 10, note: 'copying' }],
  ['5 of 10: as Lull prints it', { done: 5, total: 10, note: 'as Lull prints it' }],
  ['42%', { done: 42, total: 100, unit: 'percent' }],
  ['42,5 % of 2/3', { done: 42.5, total: 100, unit: 'percent', note: 'of 2/3' }],
  ['31/12/2026 started', null],
  ['42', null],
  ['half', null],
])('the line "%s" is the progress %j', (line, expected) => {
  expect(parseProgress(line)).toEqual(expected);
});

test.each([
  ['the last report of several', '1/3\n2/3 two\nworking\n', '2 of 3: two'],
  ['the last frame of a bar', '1%\r\x1b[32m7%\x1b[0m é\r', '7%: é'],
  ['Windows line ends and a byte order mark', '\ufeff1/3 one\r\n', '1 of 3: one'],
  ["Windows PowerShell's UTF-16", Buffer.from('\ufeff1/3 one\r\n', 'utf16le'), '1 of 3: one'],
  ['the end of a large file', `${'1/9 old\n'.repeat(100_000)}8/9\n`, '8 of 9'],
  ['a long note, cut', `1/2 ${'x'.repeat(999)}`, `1 of 2: ${'x'.repeat(199)}…`],
  ['nothing, without complaint', ' \n', null],
  ['no report, with advice', 'almost there\n', expect.stringMatching(/3\/10 or 42%/)],
])('a progress file gives %s', (_what, content, expected) => {
  expect(shown(content)).toEqual(expected);
});

const block = (time: string): string => `frame=50\nout_time_us=${time}\nspeed=2x\nprogress=continue\n`;

test.each([
  [
    'its share of the length',
    `duration=600.000000\n${block('1000000')}${block('65500000')}`,
    '10.9%: 1m 5s of 10m',
  ],
  [
    'the same after hours',
    `duration=600.0\n${block('1').repeat(9999)}${block('300000000')}`,
    '50%: 5m of 10m',
  ],
  ['no half-written line', `duration=600.0\n${block('300000000')}out_time_us=30`, '50%: 5m of 10m'],
  ['none of it before the first report', 'duration=600.0\n', '0%: 0s of 10m'],
  ['none of it before the first frame', `duration=9.0\n${block('-9223372036854775807')}`, '0%: 0s of 9s'],
  ['no more than all of it', `duration=2.0\n${block('2020136')}`, '100%: 2s of 2s'],
  ['the time alone with no length', block('65500000'), '65: seconds written'],
  ['the time alone with an unknown length', `duration=N/A\n${block('N/A')}`, '0: seconds written'],
])("ffmpeg's reports give %s", (_what, content, expected) => {
  expect(shown(content)).toEqual(expected);
});

test('a secret in a note is hidden, also where colour splits it', () => {
  expect(shown('1/2 as hunter2, hun\x1b[1mter2', ['hunter2'])).toBe('1 of 2: as [hidden], [hidden]');
});

test('a report stands while its file is emptied, or is no file', () => {
  const sandbox = createSandbox();
  const file = new ProgressFile(sandbox.path('progress'), []);
  expect(file.read()).toBe(false);
  appendFileSync(sandbox.path('progress'), '1/2\n');
  expect([file.read(), file.read()]).toEqual([true, false]);
  sandbox.write('progress');
  expect([file.read(), file.latest]).toEqual([false, { done: 1, total: 2 }]);
  mkdirSync(sandbox.path('folder'));
  expect(new ProgressFile(sandbox.path('folder'), []).read()).toBe(false);
});

holds('any note gives a valid report', 300, awkward, (note) => {
  expect(progress.parse(parseProgress(`3/10 ${note}`))).toMatchObject({ done: 3, total: 10 });
});
