import { expect, test } from 'vitest';
import { HOUR } from '../../src/contract/index.ts';
import { walkMinutes } from '../minute-walk.ts';
import { patched, PLANTED_FAULTS } from './planted.ts';
import { nextChange, occurrences, TIMINGS, ZONES } from './common/occurrences.ts';

test('each planted fault still applies, and one that does not is refused', () => {
  for (const plant of PLANTED_FAULTS) {
    expect(patched(plant)).not.toBe(patched({ ...plant, wrong: plant.right }));
    expect(() => patched({ ...plant, right: 'no such text' })).toThrow('cannot be planted');
  }
});

test.each(ZONES)("the model's occurrences in %s equal those found by checking every minute", (zone) => {
  const spring = nextChange(zone, Date.parse('2027-01-01')) ?? Date.parse('2027-03-01');
  for (const change of [spring, nextChange(zone, spring) ?? spring]) {
    const [after, until] = [change - 50 * HOUR, change + 50 * HOUR];
    for (const timing of TIMINGS)
      expect(occurrences(timing, zone, after, until)).toEqual(walkMinutes(timing, zone, after, until));
  }
});
