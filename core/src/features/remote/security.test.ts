import { expect, test } from 'vitest';
import { parseRemote } from '../../contract/index.ts';

test.each([
  ['redis://nas', { url: 'redis://nas', password: null }],
  [' rediss://me:p%40ss@[::1]:6380/2\n', { url: 'rediss://me@[::1]:6380/2', password: 'p@ss' }],
  ['redis://:a@b@nas/', { url: 'redis://nas', password: 'a@b' }],
])('the address %j is read', (text, address) => {
  expect(parseRemote(text)).toEqual(address);
});

test.each([
  'nas:6379',
  'http://:secret@nas',
  'redis://nas?password=secret',
  'redis://:secret%@nas',
  'redis://nas/secret',
])('the address %s is refused without being quoted', (text) => {
  expect(() => parseRemote(text)).toThrow(/^The address of Redis (?!.*secret)/);
});
