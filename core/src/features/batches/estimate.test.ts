import { expect, test } from 'vitest';
import { HOUR, MINUTE, SECOND } from '../../contract/index.ts';
import { estimateWork, type EndedFile, type RunningFile, type Workload } from './estimate.ts';

const GB = 1e9;
const estimate = (given: Partial<Workload>) =>
  estimateWork({ ended: [], running: [], waiting: 0, waitingBytes: null, slots: 1, ...given });
const done = (activeMs: number, more: Partial<EndedFile> = {}): EndedFile => ({
  endedAt: 0,
  activeMs,
  bytes: 0,
  didItsWork: true,
  ...more,
});
const runs = (activeMs: number, share = 0, bytes = 0): RunningFile => ({ activeMs, share, bytes });

test('the first report of the first video gives an estimate, once it has run for 2 s', () => {
  const after = (ms: number, share: number) =>
    estimate({ running: [runs(ms, share)], waiting: 2, waitingBytes: [0, 0] });
  expect(after(2000, 0.01)).toEqual({ perMinute: null, leftMs: 598 * SECOND });
  expect([after(1999, 0.01).leftMs, after(HOUR, 0).leftMs]).toEqual([null, null]);
});

test.each([
  [1, 25],
  [2, 15],
  [3, 10],
  [50, 10],
])('with %i slots, half a file and two more of 10 minutes take %i', (slots, minutes) => {
  const running = [runs(5 * MINUTE, 0.5)];
  expect(estimate({ running, waiting: 2, waitingBytes: [0, 0], slots }).leftMs).toBe(minutes * MINUTE);
});

test('after the slots were lowered, a waiting file starts only when few enough run', () => {
  const running = [runs(9 * MINUTE, 0.9), runs(5 * MINUTE, 0.5)];
  expect(estimate({ running, waiting: 1, waitingBytes: [0] }).leftMs).toBe(15 * MINUTE);
});

test('a large file takes longer in proportion, and a small one tells nothing by its size', () => {
  const after = (bytes: number) =>
    estimate({ ended: [done(MINUTE, { bytes })], waiting: 1, waitingBytes: [5 * bytes] }).leftMs;
  expect([after(GB), after(100)]).toEqual([5 * MINUTE, MINUTE]);
});

test('a file that failed at once does not make the rest look quick', () => {
  const failed = done(50, { didItsWork: false });
  expect(estimate({ ended: [failed], waiting: 2 }).leftMs).toBeNull();
  expect(estimate({ ended: [failed, done(HOUR)], waiting: 2 }).leftMs).toBe(2 * HOUR);
});

test('a run that reports nothing takes as long as the others, and never has no time left', () => {
  const after = (ms: number) => estimate({ ended: [done(10 * MINUTE)], running: [runs(ms)] }).leftMs;
  expect(after(4 * MINUTE)).toBe(6 * MINUTE);
  expect(after(HOUR)).toBeCloseTo(6 * MINUTE);
});

test('brief runs go by the time between their ends, without any of the waits', () => {
  const ended = Array.from({ length: 20 }, (_, index) =>
    done(300, { endedAt: index * 500 + Math.floor(index / 5) * 8 * HOUR }),
  );
  expect(estimate({ ended, waiting: 3000, slots: 4 })).toEqual({ perMinute: 120, leftMs: 25 * MINUTE });
});

test('long runs that end together give the rate of their slots', () => {
  const ended = [0, 1, 2].map((endedAt) => done(HOUR, { endedAt }));
  expect(estimate({ ended, waiting: 300, slots: 3 })).toEqual({ perMinute: 3 / 60, leftMs: 100 * HOUR });
});
