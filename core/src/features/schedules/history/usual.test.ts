import { expect, test } from 'vitest';
import { describeSlowdown, describeUnusual, MINUTE, SECOND, type Figures } from '../../../contract/index.ts';
import { findSlowdown, findUnusual, findUsual } from './usual.ts';

const took = (seconds: number): Figures => ({ durationMs: seconds * SECOND, cpuMs: null, peakBytes: null });
/** Given oldest first, as one reads them. */
const series = (...seconds: number[]): Figures[] => seconds.map(took).toReversed();
const times = (count: number, seconds: number): number[] => Array<number>(count).fill(seconds);
const remark = (earlier: number[], seconds: number, hasSucceeded = true): string =>
  describeUnusual({ unusual: findUnusual(took(seconds), hasSucceeded, series(...earlier)) });
const slowdown = (...seconds: number[]): number | undefined => findSlowdown(series(...seconds), [])?.ratio;

test('the usual is the median of the latest 21 successes, once there are three', () => {
  expect(findUsual(series(60, 60)).durationMs).toBeNull();
  expect(findUsual(series(60, 9000, 70))).toEqual(took(70));
  expect(findUsual(series(...times(50, 10), ...times(11, 60))).durationMs).toBe(MINUTE);
});

test('a run is remarked on from twice the usual, and up to a quarter of it', () => {
  const earlier = [235, 240, 250, 238, 244];
  expect(remark(earlier, 744)).toBe('Took 3.1 times the usual 4m.');
  expect([479, 480].map((seconds) => remark(earlier, seconds))).toEqual(['', 'Took 2 times the usual 4m.']);
  expect([61, 60].map((seconds) => remark(earlier, seconds))).toEqual([
    '',
    'Took 1m, far less than the usual 4m.',
  ]);
});

test('nothing is said with too few runs, of a tiny difference, within the noise, or of a quick failure', () => {
  expect(remark(times(4, 240), 9000)).toBe('');
  expect([2, 2.1].map((seconds) => remark(times(9, 0.1), seconds))).toEqual([
    '',
    'Took 21 times the usual 100ms.',
  ]);
  expect(remark([10, 100, 30, 150, 60, 20, 120], 200)).toBe('');
  expect(remark(times(9, 240), 1, false)).toBe('');
  expect(remark(times(9, 240), 720, false)).toBe('Took 3 times the usual 4m.');
});

test('one wild run does not hide the next, but a long run that comes each week is usual', () => {
  expect(remark([60, 60, 9000, 60, 60], 600)).toBe('Took 10 times the usual 1m.');
  const week = [600, ...times(6, 60)];
  expect(remark([...week, ...week, ...week], 620)).toBe('');
});

test('CPU time and memory are judged by themselves, and a usual of nothing has no ratio', () => {
  const earlier = Array<Figures>(5).fill({ durationMs: MINUTE, cpuMs: 0, peakBytes: 100 * 1024 ** 2 });
  const unusual = findUnusual(
    { durationMs: MINUTE, cpuMs: 30_000, peakBytes: 400 * 1024 ** 2 },
    true,
    earlier,
  );
  expect(describeUnusual({ unusual })).toBe(
    'Used 30s, far more than the usual 0ms of CPU. Used 4 times the usual 100 MiB of memory.',
  );
});

test('a slowdown takes three slow runs after five others, and ends with a quick one', () => {
  expect(slowdown(...times(5, 240), 480, 480)).toBeUndefined();
  expect(slowdown(...times(9, 240), 480, 480)).toBeUndefined();
  expect(slowdown(...times(9, 240), 480, 480, 480, 240)).toBeUndefined();
  const found = findSlowdown(series(...times(5, 240), 500, 504, 900), []);
  expect(found && describeSlowdown(found)).toBe('2.1 times as long as before: 8m 24s, up from 4m');
  expect([299, 300].map((now) => slowdown(...times(5, 240), ...times(3, now)))).toEqual([undefined, 1.25]);
  expect(slowdown(...times(5, 0.01), 1, 1, 1)).toBeUndefined();
});

test('a creep shows though no run stands out, and a step shows for weeks and is then the usual', () => {
  const creep = Array.from({ length: 33 }, (_, night) => 240 + night * 6);
  expect(remark(creep.slice(0, -1), 432)).toBe('');
  expect(slowdown(...creep)).toBe(1.51);
  const afterStep = (nights: number) =>
    findSlowdown([], series(...times(40, 60), ...times(nights, 180)))?.ratio;
  expect([20, 30].map(afterStep)).toEqual([3, undefined]);
});

test('in its first week, a frequent schedule is compared with all its kept runs', () => {
  expect(slowdown(...times(40, 60), ...times(60, 180))).toBe(3);
});

test('with enough days, a busy hour is no slowdown and a slow week is one', () => {
  const busyHour = series(...times(30, 10), ...times(3, 60));
  expect(findSlowdown(busyHour, series(...times(8, 12)))).toBeNull();
  expect(findSlowdown(series(...times(33, 60)), series(...times(9, 12), ...times(7, 60)))?.ratio).toBe(5);
});

test('of 1,000 steady schedules that vary by a third either way, fewer than 2% seem slowed and none has an unusual run', () => {
  let seed = 1;
  const random = (): number => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;
  const all = Array.from({ length: 1000 }, () => Array.from({ length: 33 }, () => 200 + 200 * random()));
  expect(all.filter((runs) => slowdown(...runs)).length).toBeLessThan(20);
  expect(all.filter(([last = 0, ...earlier]) => remark(earlier, last))).toEqual([]);
});
