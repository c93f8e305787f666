import { renameSync, rmSync } from 'node:fs';
import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import { LOG, specOf, withFiles } from '../../../test/batches.ts';
import { catalogFile } from '../../catalog/backup-files.ts';
import type { BatchSpec } from '../../contract/index.ts';
import { isNamedAfter } from './own-output.ts';

test.each<[Partial<BatchSpec>, string[]]>([
  [{}, ['B.JPG', 'a.jpg', 'c.txt', 'new\nline.jpg', 'out/e.jpg', 'sub/d.jpg']],
  [{ globs: ['*.jpg'], excludes: ['out', 'new*'] }, ['B.JPG', 'a.jpg', 'sub/d.jpg']],
  [{ globs: ['./*.{jpg,txt}'], excludes: ['new*'] }, ['B.JPG', 'a.jpg', 'c.txt']],
  [{ globs: ['sub/**', '**/.git/*'] }, ['.git/g.jpg', 'sub/d.jpg']],
  [{ globs: ['[fg].jpg', '.f.jpg'], hidden: true }, ['.f.jpg', '.git/g.jpg']],
])('%j matches %j, and a dry run stores nothing', async (more, expected) => {
  const hosted = await withFiles(
    'a.jpg',
    'B.JPG',
    'c.txt',
    'sub/d.jpg',
    'out/e.jpg',
    '.f.jpg',
    '.git/g.jpg',
    'new\nline.jpg',
  );
  const { samples, matched } = await hosted.call('batches.preview', {
    ...specOf(hosted, 'cat {rel}', more),
    samples: 99,
  });
  expect([matched, samples.map(({ command }) => command.slice(4).replaceAll("'", '')).sort()]).toEqual([
    expected.length,
    expected,
  ]);
  expect((await hosted.call('batches.list', {})).items).toEqual([]);
});

test('the job of a deleted file is cancelled, and a batch whose folder is missing waits for it', async () => {
  const hosted = await withFiles('a', 'b');
  const { call, sandbox } = hosted;
  await call('queues.set', { name: 'default', when: 'manual' });
  await call('batches.start', specOf(hosted, LOG));
  await expect.poll(() => call('jobs.count', { batch: 'in' })).toMatchObject({ pending: 2 });
  rmSync(sandbox.path('in/a'));
  expect((await call('recoveries.run', {})).reaped).toBe(1);
  renameSync(sandbox.path('in'), sandbox.path('away'));
  await call('drains.start', {});
  await expect.poll(() => call('drains.list', {})).toMatchObject([{ report: { abandoned: 0, held: 1 } }]);
});

test('a batch whose removal fails keeps the record of its files', async () => {
  const hosted = await withFiles('a', 'b');
  const { call, sandbox } = hosted;
  await call('queues.set', { name: 'default', when: 'manual' });
  await call('batches.start', specOf(hosted, LOG));
  await call('batches.scan', { name: 'in' });
  await expect.poll(() => call('jobs.count', { batch: 'in' })).toMatchObject({ pending: 2 });
  await call('batches.cancel', { name: 'in' });
  const db = new Database(catalogFile(sandbox.home));
  db.exec(`CREATE TRIGGER refuse BEFORE DELETE ON batches BEGIN SELECT raise(ABORT, 'no room'); END`).close();

  await expect(call('batches.remove', { name: 'in' })).rejects.toThrow('no room');
  expect(await call('batches.get', { name: 'in' })).toMatchObject({ total: 2 });
});

test.each([
  ['a.jpg.bak', 'a.jpg', true],
  ['out/a.jpg', 'a.jpg', true],
  ['thumb_a.png', 'a.jpg', true],
  ['IMG_10.jpg', 'IMG_1.jpg', false],
  ['scan (1).pdf', 'scan.pdf', false],
  ['b/cover.jpg', 'a/cover.jpg', false],
])('%s is named after %s: %s', (rel, source, expected) => {
  expect(isNamedAfter(rel, source)).toBe(expected);
});
