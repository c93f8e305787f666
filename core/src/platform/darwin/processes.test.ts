import { expect, test } from 'vitest';
import { parsePidScope, startedJustAfter } from './processes.ts';

test("a boot is known by the kernel's id, or failing that by its time", () => {
  const id = '0B9E6E0C-5B1F-4C52-9D0A-3F6A1C2D7E88';
  expect(parsePidScope(`${id}\n`).boot).toBe(id);
  expect(parsePidScope('').boot).toMatch(/^\d+$/);
});

test.each([
  ['Sun Feb 28 23:59:54 2027', false],
  ['Sun Feb 28 23:59:55 2027', true],
  ['Mon Mar  1 00:00:04 2027', true],
  ['Mon Mar  1 00:00:05 2027', false],
  ['', false],
])('a process of %j started too soon for an id to be reused: %s', (start, expected) => {
  expect(startedJustAfter({ pid: 8, start }, { pid: 7, start: 'Sun Feb 28 23:59:55 2027' })).toBe(expected);
});
