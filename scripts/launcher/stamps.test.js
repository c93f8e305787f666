import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { fingerprint, unlessStamped } from './stamps.js';

function createFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'lull-stamps-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

test('finished work is done again only when its state changes', () => {
  const stamp = join(createFolder(), 'stamp');
  const work = vi.fn();
  for (const state of ['a', 'a', 'b', 'b']) unlessStamped(stamp, () => state, work);
  expect(work).toHaveBeenCalledTimes(2);
});

test('after a failure the work runs again, even for a state that finished earlier', () => {
  const stamp = join(createFolder(), 'stamp');
  const work = vi.fn();
  const failing = vi.fn(() => {
    throw new Error('disk full');
  });
  unlessStamped(stamp, () => 'a', work);
  expect(() => unlessStamped(stamp, () => 'b', failing)).toThrow('disk full');
  unlessStamped(stamp, () => 'a', work);
  expect(work).toHaveBeenCalledTimes(2);
});

test('a fingerprint changes when a file is added, written or removed', () => {
  const folder = createFolder();
  const seen = new Set([fingerprint([folder]), fingerprint([folder])]);
  const changes = [
    () => writeFileSync(join(folder, 'a'), '1'),
    () => writeFileSync(join(folder, 'b'), '1'),
    () => writeFileSync(join(folder, 'b'), '22'),
    () => rmSync(join(folder, 'a')),
  ];
  for (const change of changes) {
    change();
    seen.add(fingerprint([folder]));
  }
  expect(seen.size).toBe(changes.length + 1);
});
