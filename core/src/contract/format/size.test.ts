import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { holds } from '../../../test/properties.ts';
import { describeSize, exactBytes, formatMemory, parseBytes } from './size.ts';

test.each([
  ['2G', 2 ** 31, '2G', '2 GiB'],
  ['2 GiB', 2 ** 31, '2G', '2 GiB'],
  ['2Gi', 2 ** 31, '2G', '2 GiB'],
  ['2gb', 2e9, '2GB', '2 GB'],
  ['1.5g', 1.5 * 2 ** 30, '1.5G', '1.5 GiB'],
  [' 500M ', 500 * 2 ** 20, '500M', '500 MiB'],
  ['.5T', 2 ** 39, '512G', '512 GiB'],
  ['64kB', 64_000, '62.5K', '62.5 KiB'],
  ['700 bytes', 700, '700B', '700 bytes'],
])('the size "%s" is %i bytes, written %s and shown as %s', (text, bytes, written, shown) => {
  expect([parseBytes(text), exactBytes(bytes), describeSize(bytes)]).toEqual([bytes, written, shown]);
});

test.each([
  ['2048', /not a size/],
  ['2,5G', /not a size/],
  ['-1G', /not a size/],
  ['50%', /not a size/],
  ['0M', /larger than zero/],
  ['99999T', /too large/],
])('the size "%s" is refused', (text, message) => {
  expect(() => parseBytes(text)).toThrow(message);
});

holds('every size is read back from its text', 400, fc.integer({ min: 1, max: 2 ** 45 }), (bytes) => {
  expect(parseBytes(exactBytes(bytes))).toBe(bytes);
});

test('measured memory has one decimal only where it is small', () => {
  expect([900, 1536, 45.4 * 2 ** 20, 2.26 * 2 ** 30].map(formatMemory)).toEqual([
    '900 bytes',
    '1.5 KiB',
    '45 MiB',
    '2.3 GiB',
  ]);
});
