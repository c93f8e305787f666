import { HOUR, MINUTE, toIso } from '@lull/core/internal/contract';
import type { ScheduleHistory } from '@lull/core/internal/contract';
import { expect, test } from 'vitest';
import { axisLabels, axisTop, pointsOfDays, pointsOfRuns } from './points.ts';

const NOW = Date.parse('2027-01-01T15:30:00Z');
const NOTHING = { durationMs: null, cpuMs: null, peakBytes: null };

function historyOf(hoursAgo: number[], days: ScheduleHistory['days'] = []): ScheduleHistory {
  const runs = hoursAgo.map((hours, index): ScheduleHistory['runs'][number] => ({
    ...NOTHING,
    jobId: 100 - index,
    runId: 200 - index,
    endedAt: toIso(NOW - hours * HOUR),
    result: 'ok',
    measured: 'run',
    durationMs: MINUTE,
    unusual: [],
    isJobKept: index === 0,
  }));
  return { schedule: 's', zone: 'Asia/Tokyo', lastRun: null, usual: NOTHING, slowdown: null, runs, days };
}

test('a run opens its job only while that is kept', () => {
  const [pruned, kept] = pointsOfRuns(historyOf([0, 1]), NOW);
  expect([pruned?.job, kept?.job]).toEqual([null, { id: 100, run: 200 }]);
  expect(pruned?.words).toMatch(/^Fri 1 Jan, 23:30.*: Succeeded in 1m\. Its job is no longer kept\.$/);
});

test("the axis has dates in the schedule's zone, and times where runs share a day", () => {
  const labels = (...hoursAgo: number[]): string[] => axisLabels(pointsOfRuns(historyOf(hoursAgo), NOW));
  expect(labels(0, 48)).toEqual(['31 Dec 2026', '2 Jan']);
  expect(labels(0, 1, 2, 3, 4, 5, 6)).toEqual(['1 Jan, 18:30', '21:30', '2 Jan, 00:30']);
});

test('a day is marked if any run failed, and has no figures if all did', () => {
  const days = [
    { ...NOTHING, day: '2027-01-02', succeeded: 0, failed: 2, longestMs: null },
    { ...NOTHING, day: '2027-01-01', succeeded: 3, failed: 0, longestMs: HOUR, durationMs: 30 * MINUTE },
  ];
  expect(pointsOfDays(historyOf([], days), NOW).map(({ mark, words }) => [mark, words])).toEqual([
    [null, '1 Jan: 3 succeeded. On average 30m. The longest took 1h.'],
    ['failed', '2 Jan: 2 failed.'],
  ]);
});

test('an axis ends at a round figure, and never at zero', () => {
  expect([0, 12.4 * MINUTE, 1.1 * HOUR].map((ms) => axisTop('durationMs', ms))).toEqual([
    1,
    15 * MINUTE,
    1.2 * HOUR,
  ]);
  expect(axisTop('peakBytes', 239 * 1024 ** 2)).toBe(250 * 1024 ** 2);
});
