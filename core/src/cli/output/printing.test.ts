import { expect, test } from 'vitest';
import { table } from './printing.ts';

test('a table lines up wide characters, fits the terminal, and replaces escape codes', () => {
  const rows = ['写真', 'a\x1b[2J\nb', 'x'.repeat(40)];
  const columns = [
    { title: 'NAME', cell: (row: string) => row, shrinks: true },
    { title: 'N', cell: () => '1' },
  ];
  expect(table(rows, columns, 20).split('\n')).toEqual([
    'NAME               N',
    '写真               1',
    'a\uFFFD[2J b            1',
    'xxxxxxxxxxxxxxxx…  1',
  ]);
});
