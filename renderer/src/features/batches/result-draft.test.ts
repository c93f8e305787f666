import { expect, test } from 'vitest';
import { batchDraftOf, BLANK_BATCH, readBatch } from './batch-draft.ts';
import { endingOf, joinOut, MIRRORED, splitOut, withEnding, withResultsFolder } from './result-draft.ts';

const draft = { ...BLANK_BATCH, folder: '/photos', command: 'cp {} {out}' };

test('a folder alone gives a mirrored tree, and an ending changes only the names', () => {
  const outOf = (resultsFolder: string, ending: string) =>
    readBatch({ ...draft, resultsFolder, resultName: withEnding(MIRRORED, ending) }).spec.job.out;
  expect(outOf('/small/', '')).toBe('/small/{reldir}/{name}');
  expect(outOf('~/Web', '.webp')).toBe('~/Web/{reldir}/{stem}.webp');
  expect(outOf('/a {name}', '')).toBe('/a {{name}}/{reldir}/{name}');
});

test('a command that writes to {out} needs a results folder, and any other does not', () => {
  expect(readBatch(draft).errors).toEqual({ resultsFolder: expect.stringContaining('{out}') });
  const { spec, errors } = readBatch({ ...draft, command: 'gzip {}' });
  expect([spec.job.out, errors]).toEqual([undefined, {}]);
});

test('a stored batch that has {out} as text can be edited, while its command stays', () => {
  for (const command of ['echo {out} {}', ['echo', '{out}', '{}']]) {
    const spec = { folder: '/photos', job: { command } };
    const opened = batchDraftOf({ name: 'a', folder: '/photos', queue: 'idle', spec });
    expect(readBatch({ ...opened, excludes: 'x' }).errors).toEqual({});
    expect(readBatch({ ...opened, command: 'cp {} {out}' }).errors).toHaveProperty('resultsFolder');
  }
});

test.each([
  ['resized/{rel}', 'resized', ''],
  ['converted/{reldir}/{stem}.mp4', 'converted', 'mp4'],
  ['{dir}/{name}.sha256', '', null],
  ['~/Backups{dir}/{name}', '~/Backups', ''],
  ['~/Backups/{dir}/{name}', '~/Backups', ''],
  ['/a {{name}}/small-{name}', '/a {name}', null],
  ['/{name}', '/', ''],
  ['{reldir}/{stem}.txt', '', 'txt'],
])('%s is shown as its folder and ending, and is saved as it was', (out, resultsFolder, ending) => {
  const spec = { folder: '/photos', job: { command: 'cp {} {out}', out } };
  const opened = batchDraftOf({ name: 'a', folder: '/photos', queue: 'idle', spec });
  expect([opened.resultsFolder, endingOf(opened.resultName)]).toEqual([resultsFolder, ending]);
  expect(readBatch({ ...opened, excludes: 'x' })).toMatchObject({ spec: { job: { out } }, errors: {} });
});

test('results that were beside their files go to a chosen folder, and a cleared one ends the results', () => {
  const moved = withResultsFolder(splitOut('{dir}/{name}.sha256'), '/sums');
  expect(joinOut(moved)).toBe('/sums/{reldir}/{name}.sha256');
  expect(joinOut(withResultsFolder(moved, ''))).toBe('');
});

test('limits on age and size are read only while their sentences are shown, and must not contradict', () => {
  const typed = { ...draft, command: 'gzip {}', olderThanMs: '7d', newerThanMs: '1d', minSizeBytes: 'big' };
  expect(readBatch({ ...typed, filters: ['olderThanMs'] })).toMatchObject({
    spec: { olderThanMs: 7 * 86_400_000 },
    errors: {},
  });
  const filters = ['olderThanMs', 'newerThanMs', 'minSizeBytes', 'maxSizeBytes'] as const;
  expect(readBatch({ ...typed, filters: [...filters] }).errors).toEqual({
    newerThanMs: expect.stringContaining('No file can be older than 7d and newer than 1d'),
    minSizeBytes: expect.stringContaining('is not a size'),
    maxSizeBytes: expect.stringContaining('Give a size'),
  });
});
