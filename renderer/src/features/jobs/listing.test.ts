import type { Job, JobState, Page } from '@lull/core/internal/contract';
import { expect, test } from 'vitest';
import { freshListing, mergeHeld, windowAround } from './listing.ts';
import type { Listing } from './listing.ts';

function page(ids: number[], more = false, state: JobState = 'pending'): Page<Job> {
  return { items: ids.map((id) => ({ id, state }) as Job), next: more ? (ids.at(-1) ?? null) : null };
}

const idsOf = ({ rows }: Listing): number[] => rows.map(({ job }) => job.id);

test('a held list takes new states, and keeps new jobs out but counts them', () => {
  const held = mergeHeld(freshListing(page([5, 3])), page([6, 5, 4, 3], false, 'running'));
  expect(idsOf(held)).toEqual([5, 3]);
  expect(held.rows.map(({ job }) => job.state)).toEqual(['running', 'running']);
  expect(held.withheld).toBe(2);
});

test('a job that stops matching keeps its place, and rows outside the page are not judged', () => {
  const held = mergeHeld(freshListing(page([9, 8, 7, 6, 5])), page([8, 6], true), 8);
  expect(idsOf(held)).toEqual([9, 8, 7, 6, 5]);
  expect(held.rows.map((row) => row.standing)).toEqual([
    'matches',
    'matches',
    'unknown',
    'matches',
    'matches',
  ]);
  expect(held.more).toBe(false);
});

test('older jobs join at the end until there are no more', () => {
  const longer = mergeHeld(freshListing(page([9, 8], true)), page([8, 7, 6], true), 8);
  expect(longer).toMatchObject({ more: true, withheld: 0 });
  const whole = mergeHeld(longer, page([6, 5]), 6);
  expect(idsOf(whole)).toEqual([9, 8, 7, 6, 5]);
  expect(whole.more).toBe(false);
});

test('however deep the view is, one page around it is read', () => {
  const listing = freshListing(
    page(
      Array.from({ length: 5000 }, (_, index) => 9000 - index),
      true,
    ),
  );
  expect(windowAround(listing, 0)).toEqual({ upToId: 9000, limit: 200 });
  expect(windowAround(listing, 3000)).toEqual({ upToId: 6050, limit: 200 });
  expect(windowAround(listing, 4980)).toEqual({ upToId: 4070, limit: 600 });
});
