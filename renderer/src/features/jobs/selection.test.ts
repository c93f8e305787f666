import type { Job } from '@lull/core/internal/contract';
import { expect, test } from 'vitest';
import type { Row } from './listing.ts';
import {
  isEmpty,
  isSelected,
  NOTHING,
  selectAll,
  SELECTION_FIELD,
  selectRange,
  toFilter,
  toggle,
} from './selection.ts';

const row = (id: number, status: Row['status'] = 'matches', finishedAt: string | null = null): Row => ({
  job: { id, finishedAt } as Job,
  status,
});
const rows = [row(9), row(7), row(4), row(2)];

test('toggling a job twice selects nothing', () => {
  const once = toggle(NOTHING, rows, 7);
  expect(once).toEqual({ ids: new Set([7]) });
  expect(isEmpty(toggle(once, rows, 7))).toBe(true);
});

test('a range holds the listed jobs between its ends, in either direction', () => {
  expect(selectRange(rows, 2, 7)).toEqual({ ids: new Set([7, 4, 2]) });
  expect(selectRange(rows, 7, 2)).toEqual(selectRange(rows, 2, 7));
});

test('selecting all includes jobs not loaded yet, but none that came later or stopped matching', () => {
  const all = selectAll(rows);
  expect([row(1), row(10), row(7, 'left')].map((each) => isSelected(all, each))).toEqual([
    true,
    false,
    false,
  ]);
});

test('unticking one of all keeps the jobs that are not loaded, and ticking it again undoes that', () => {
  const rest = toggle(selectAll(rows), rows, 4);
  expect([row(1), row(4), row(7)].map((each) => isSelected(rest, each))).toEqual([true, false, true]);
  expect(toFilter(rest, { queue: 'a' })).toEqual({ queue: 'a', upToId: 9, exceptIds: [4] });
  expect(toFilter(toggle(rest, rows, 4), {})).toEqual({ upToId: 9 });
});

test('all of a list of ended jobs has every row in view, and no older job that ends later', () => {
  const [counted, seen, later] = [
    '2027-03-02T09:00:00.000Z',
    '2027-03-02T09:00:01.000Z',
    '2027-03-02T09:00:01.001Z',
  ];
  const all = selectAll([row(9, 'matches', seen)], Date.parse(counted));
  expect([seen, later].map((at) => isSelected(all, row(3, 'matches', at)))).toEqual([true, false]);
  expect(toFilter(all, {})).toEqual({ upToId: 9, endedBy: seen });
});

test.each([
  ['3-7.9', { ids: new Set([9, 3, 4, 5, 6, 7]) }],
  ['to300', { upToId: 300, except: new Set<number>() }],
  [
    'to300_by1798761600000_not7.150-151',
    { upToId: 300, endedBy: 1798761600000, except: new Set([150, 7, 151]) },
  ],
  [undefined, NOTHING],
])('the address %s stands for its selection', (text, selection) => {
  expect(SELECTION_FIELD.format(selection)).toBe(text);
  expect(SELECTION_FIELD.parse(text)).toEqual(selection);
});

test.each(['x', '0', '7-3', '1..2', '1-50001', '1-99999999999', 'to300_not', 'to300_not4-', 'to'])(
  'the address %s selects nothing',
  (text) => {
    expect(SELECTION_FIELD.parse(text)).toEqual(NOTHING);
  },
);
