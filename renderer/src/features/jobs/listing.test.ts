import type { Job, JobState, Page } from '@lull/core/internal/contract';
import { expect, test } from 'vitest';
import { freshListing, mergeFrozen, windowAround } from './listing.ts';
import type { Listing } from './listing.ts';

function page(ids: number[], more = false, state: JobState = 'pending'): Page<Job> {
  return { items: ids.map((id) => ({ id, state }) as Job), next: more ? (ids.at(-1) ?? null) : null };
}

const idsOf = ({ rows }: Listing): number[] => rows.map(({ job }) => job.id);

test('a frozen list updates states, and hides new jobs but counts them', () => {
  const frozen = mergeFrozen(freshListing(page([5, 3])), page([6, 5, 4, 3], false, 'running'));
  expect(idsOf(frozen)).toEqual([5, 3]);
  expect(frozen.rows.map(({ job }) => job.state)).toEqual(['running', 'running']);
  expect(frozen.hiddenCount).toBe(2);
});

test('a job that stops matching keeps its place, and rows outside the page are unchanged', () => {
  const frozen = mergeFrozen(freshListing(page([9, 8, 7, 6, 5])), page([8, 6], true), 8);
  expect(idsOf(frozen)).toEqual([9, 8, 7, 6, 5]);
  expect(frozen.rows.map((row) => row.status)).toEqual([
    'matches',
    'matches',
    'unknown',
    'matches',
    'matches',
  ]);
  expect(frozen.more).toBe(false);
});

test('older jobs join at the end until there are no more', () => {
  const longer = mergeFrozen(freshListing(page([9, 8], true)), page([8, 7, 6], true), 8);
  expect(longer).toMatchObject({ more: true, hiddenCount: 0 });
  const whole = mergeFrozen(longer, page([6, 5]), 6);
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
