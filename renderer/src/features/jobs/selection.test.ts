import type { Job } from '@lull/core/internal/contract';
import { expect, test } from 'vitest';
import type { Row } from './listing.ts';
import { isEmpty, isSelected, NOTHING, selectAll, selectRange, toggle } from './selection.ts';

const row = (id: number, status: Row['status'] = 'matches'): Row => ({ job: { id } as Job, status });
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
  expect(toggle(all, rows, 4)).toEqual({ ids: new Set([9, 7, 2]) });
});
