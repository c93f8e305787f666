import { expect, test } from 'vitest';
import { mapPath, parsePathMap } from './worker/path-map.ts';

test.each([
  ['/home/me/a.mp4', '/mnt/a.mp4'],
  ['/home/me', '/mnt'],
  ['/home/me/raw/a', '/raw=1/a'],
  ['/home/meg/a', '/home/meg/a'],
  ['-resize', '-resize'],
])('%s is mapped to %s', (path, mapped) => {
  expect(mapPath(parsePathMap(['/home/me=/mnt/', '/home/me/raw=/raw=1']), path)).toBe(mapped);
});
