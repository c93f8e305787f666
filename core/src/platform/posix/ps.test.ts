import { expect, test } from 'vitest';
import { countVariable, parseUsage } from './ps.ts';

test.each([
  ['  0:01.25', 1250],
  ['754:05.00', 45_245_000],
  ['01:02:03', 3_723_000],
  ['2-01:02:03', 176_523_000],
  ['-', 0],
])('the processor time %s is read', (time, cpuMs) => {
  expect(parseUsage(`  2048 ${time}   502     1   500 S    Mon Mar  1 09:05:07 2027    \n`)).toEqual([
    {
      pid: 502,
      parent: 1,
      session: 500,
      zombie: false,
      start: 'Mon Mar  1 09:05:07 2027',
      cpuMs,
      residentBytes: 2 ** 21,
    },
  ]);
});

test('a listing of usage that is cut short, or holds something else, is refused', () => {
  expect(() => parseUsage('2048 0:01.25 502 1 500 S Mon Ma')).toThrow('cut short');
  expect(() => parseUsage('Failure calling sysctl: Cannot allocate memory\n')).toThrow('could not be read');
});

test('a variable is found as a whole word, also with spaces and with letters that ps cannot print', () => {
  const listing = [
    '    7 node a.js A=/Users/ZoM-CM-+/Application Support/1 (a) B=2',
    '    8 node a.js A=/Users/ZoM-CM-+/Application Support/1 (a)2',
    '    9 node a.js XA=/Users/ZoM-CM-+/Application Support/1 (a)',
    '   10 (sh)\n',
  ].join('\n');
  expect([...countVariable(listing, 'A=/Users/Zoë/Application Support/1 (a)')]).toEqual([
    [7, 1],
    [8, 0],
    [9, 0],
    [10, 0],
  ]);
});
