import { expect, test } from 'vitest';
import { planIdleQuota } from './idle-slice.ts';

test('idle work has no quota while the rest of the machine rests', () => {
  expect([planIdleQuota(1, 0.14), planIdleQuota(1, 0.25)]).toEqual([null, 0.5]);
});

test.each([
  [1, 1],
  [2, 1],
  [2, 2],
  [8, 3],
  [8, 8],
])(
  'on %i cores, work outside the manager that wants %i gets 98%% of that within eight checks',
  (cores, wanted) => {
    let outside = Math.min(wanted, cores / 2);
    let quota = cores;
    for (let check = 0; check < 8; check += 1) {
      quota = planIdleQuota(cores, outside) ?? cores;
      outside = Math.min(wanted, Math.max(cores / 2, cores - quota));
    }
    expect(outside / wanted).toBeGreaterThan(0.98);
    expect(quota).toBeGreaterThanOrEqual(Math.max(0.01, cores - wanted - 0.5));
  },
);
