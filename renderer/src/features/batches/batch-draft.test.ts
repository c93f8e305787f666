import type { Starter } from '@lull/core/internal/contract';
import { expect, test } from 'vitest';
import { batchDraftOf, BLANK_BATCH, readBatch, startFrom, withSource } from './batch-draft.ts';
import { longestSideOf, withLongestSide } from './longest-side.ts';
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

test('a list gets nothing of a starting point, and keeps a command that was typed', () => {
  const job = { command: 'shrink {} {out}', out: 'small/{rel}', expect: ['no-output:x'] };
  const starter: Starter = { id: 'a', title: '', description: '', missing: null, spec: { again: true, job } };
  const started = startFrom({ ...BLANK_BATCH, queue: 'default' }, starter);
  expect(withSource(started, 'paste')).toEqual({ ...BLANK_BATCH, queue: 'default', source: 'paste' });
  expect(withSource(started, 'folder')).toEqual(started);
  expect(withSource({ ...BLANK_BATCH, command: 'gzip {}' }, 'file').command).toBe('gzip {}');
});

test('a request with no address goes to each line', () => {
  const { spec, errors } = readBatch({ ...BLANK_BATCH, source: 'paste', listText: 'a', kind: 'http' });
  expect([spec.job.http?.url, errors]).toEqual(['{}', {}]);
});

test('the longest side is read from a stored command, written back to it, and required', () => {
  const command = "convert {} -resize '2048x2048>' small.jpg";
  const spec = { folder: '/photos', job: { command } };
  const opened = batchDraftOf({ name: 'a', folder: '/photos', queue: 'idle', spec });
  const typing = (side: string) => readBatch({ ...opened, command: withLongestSide(command, side) });
  expect(longestSideOf(opened.command)).toBe('2048');
  expect(typing("1,200'; x").spec.job.command).toBe("convert {} -resize '1200x1200>' small.jpg");
  for (const side of ['', '0']) expect(typing(side).errors).toHaveProperty('command');
  for (const other of ["-resize '800x600>'", `${command}; ${command}`])
    expect(longestSideOf(other)).toBeNull();
});
