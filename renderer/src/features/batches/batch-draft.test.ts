import type { Starter } from '@lull/core/internal/contract';
import { expect, test } from 'vitest';
import { batchDraftOf, BLANK_BATCH, readBatch, startFrom } from './batch-draft.ts';
import { joinPatterns, splitPatterns } from './patterns.ts';

test('patterns are split at commas and line ends, but not within braces', () => {
  expect(splitPatterns(' *.{jpg,png}, My Photos/**\n*.raw,, ')).toEqual([
    '*.{jpg,png}',
    'My Photos/**',
    '*.raw',
  ]);
});

test('a stored pattern with a comma stays one pattern', () => {
  expect(splitPatterns(joinPatterns(['Rome, 2020/*.{a,b}', '*.c']))).toEqual(['Rome\\, 2020/*.{a,b}', '*.c']);
});

test('a blank form asks for the folder and the command', () => {
  expect(Object.keys(readBatch(BLANK_BATCH).errors).toSorted()).toEqual(['command', 'folder']);
});

test('a starting point keeps the folder and the queue that were chosen', () => {
  const starter: Starter = {
    id: 'zip',
    title: 'Zip',
    description: '',
    missing: null,
    spec: { globs: ['*.raw'], job: { command: ['gzip', '{}'], queue: 'idle' } },
  };
  const { spec } = readBatch(startFrom({ ...BLANK_BATCH, folder: '/photos', queue: 'default' }, starter));
  expect(spec).toMatchObject({
    folder: '/photos',
    globs: ['*.raw'],
    job: { command: ['gzip', '{}'], queue: 'default' },
  });
});

test('adding an exclusion keeps the name, and the job options that have no field', () => {
  const job = { command: ['gzip', '{}'], path: '/opt/bin', needs: ['ac'] };
  const draft = batchDraftOf({
    name: 'zip',
    folder: '/photos',
    queue: 'idle',
    spec: { folder: '/photos', job },
  });
  const { spec } = readBatch({ ...draft, excludes: '*.gz' });
  expect(spec).toMatchObject({ name: 'zip', excludes: ['*.gz'] });
  expect(spec.job).toEqual({ ...job, queue: 'idle' });
});
