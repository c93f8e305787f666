import { mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { publish } from './build.js';
import { filesUnder } from '../launcher/stamps.js';

test('publishing adds, replaces and removes files, and leaves unchanged ones in place', () => {
  const root = mkdtempSync(join(tmpdir(), 'lull-build-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const files = {
    'dist/same.js': 'same',
    'dist/changed.js': 'old',
    'dist/gone/removed.js': 'old',
    'staging/same.js': 'same',
    'staging/changed.js': 'new',
    'staging/new/added.js': 'new',
  };
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  const { ino } = statSync(join(root, 'dist/same.js'));

  publish(join(root, 'staging'), join(root, 'dist'));

  expect(Object.fromEntries(filesUnder(root).map((file) => [file, readFileSync(file, 'utf8')]))).toEqual({
    [join(root, 'dist/same.js')]: 'same',
    [join(root, 'dist/changed.js')]: 'new',
    [join(root, 'dist/new/added.js')]: 'new',
  });
  expect(statSync(join(root, 'dist/same.js')).ino).toBe(ino);
});
