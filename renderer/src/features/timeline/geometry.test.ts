import type { Absence } from '@lull/core/internal/contract';
import { expect, test } from 'vitest';
import { bucketsFor, measure } from './geometry.ts';
import type { Band } from './geometry.ts';

const hour = (hours: number): string =>
  new Date(Date.parse('2027-03-01T00:00Z') + hours * 3_600_000).toISOString();
const asleep = (from: number, to: number): Absence => ({ cause: 'asleep', from: hour(from), to: hour(to) });
const bands = (...absences: Absence[]): Band[] =>
  measure({ from: hour(0), to: hour(32), absences }, 640).bands;

test('a band covers its absence, and says what it was and how long', () => {
  expect(bands(asleep(8, 16))).toMatchObject([{ x: 160, width: 160, label: { text: 'Asleep 8h' } }]);
});

test('a brief absence can still be seen, and its label stays inside the plot', () => {
  expect(bands(asleep(0, 0.02))).toMatchObject([{ width: 2, label: { x: 0 } }]);
});

test('an absence of under a minute has no label', () => {
  expect(bands(asleep(0, 0.01))).toMatchObject([{ label: null }]);
});

test('of two labels that would collide, the longer absence keeps its own', () => {
  const labels = bands(asleep(9, 10), asleep(10.5, 13), asleep(20, 21)).map(({ label }) => label?.text);
  expect(labels).toEqual([undefined, 'Asleep 2h 30m', 'Asleep 1h']);
});

test('any width asks for a number of buckets that the engine accepts', () => {
  expect([0, 900, 20_000].map(bucketsFor)).toEqual([20, 100, 240]);
});

test.each([7.5, 30, 204, 840])('the ticks of %d hours leave room for their labels at any width', (hours) => {
  for (let width = 340; width < 2000; width += 37) {
    const { ticks } = measure({ from: hour(400), to: hour(400 + hours), absences: [] }, width);
    const gaps = ticks.slice(1).map(({ x }, index) => x - (ticks[index]?.x ?? 0));
    expect(gaps.length).toBeGreaterThan(0);
    expect(Math.min(...gaps)).toBeGreaterThanOrEqual(54);
  }
});
