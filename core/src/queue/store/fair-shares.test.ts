import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { holds } from '../../../test/properties.ts';
import { shareOut } from './fair-shares.ts';

test('small demands are met, and what does not divide goes to the last of the large ones', () => {
  expect(shareOut(10, [100, 1, 100, 2])).toEqual([3, 1, 4, 2]);
});

holds(
  'shares use all of the room, and no unmet demand gets two less than another',
  300,
  fc.tuple(fc.nat(60), fc.array(fc.nat(30), { maxLength: 8 })),
  ([room, demands]) => {
    const sum = (numbers: number[]) => numbers.reduce((total, each) => total + each, 0);
    const shares = shareOut(room, demands);
    expect(sum(shares)).toBe(Math.min(room, sum(demands)));
    for (const [index, share] of shares.entries()) {
      expect(share).toBeLessThanOrEqual(demands[index]);
      if (share < demands[index]) expect(share).toBeGreaterThanOrEqual(Math.max(...shares) - 1);
    }
  },
);
