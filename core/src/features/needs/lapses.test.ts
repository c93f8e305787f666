import { expect, test } from 'vitest';
import { MINUTE, SECOND } from '../../contract/index.ts';
import { Lapses } from './lapses.ts';

test('each lapse of a job doubles its wait, up to 5 min, until 15 min pass without one', () => {
  const lapses = new Lapses();
  const waits = Array.from({ length: 11 }, () => lapses.record(1, 0) / SECOND);
  expect(waits).toEqual([0, 2, 4, 8, 16, 32, 64, 128, 256, 300, 300]);
  expect(lapses.record(2, 0)).toBe(0);
  expect(lapses.record(1, 15 * MINUTE)).toBe(5 * MINUTE);
  expect(lapses.record(1, 30 * MINUTE + 1)).toBe(0);
});
