import { expect, test } from 'vitest';
import { DAY, HOUR, MINUTE, SECOND } from '../../contract/index.ts';
import type { Message } from './messages.ts';
import { WorkerRegistry } from './worker-registry.ts';
import { toEngineTimes } from './worker-times.ts';

const HANDED_OVER = 100 * DAY;
const NOW = HANDED_OVER + HOUR;

function snoozedRun(skewMs: number, aheadMs: number) {
  const [startedAt, endedAt] = [HANDED_OVER + MINUTE + skewMs, HANDED_OVER + 3 * MINUTE + skewMs];
  const ending = { type: 'snooze' as const, until: endedAt + 15 * SECOND };
  return toEngineTimes({ startedAt, endedAt, ending }, { handedOverAt: HANDED_OVER, now: NOW, aheadMs });
}

const endingAt = (endedAt: number) => ({
  startedAt: endedAt - 2 * MINUTE,
  endedAt,
  ending: { type: 'snooze', until: endedAt + 15 * SECOND },
});

test.each([0, 8 * DAY, -8 * DAY])('a known skew of %i ms is taken out of a report', (skewMs) => {
  expect(snoozedRun(skewMs, skewMs)).toEqual(endingAt(HANDED_OVER + 3 * MINUTE));
});

test.each([8 * DAY, -8 * DAY])(
  'with an unknown skew of %i ms, a run keeps its length and its wait',
  (skewMs) => {
    expect(snoozedRun(skewMs, 0)).toEqual(endingAt(NOW));
  },
);

const heartbeat = (beat: number, at: number): Message<'heartbeat'> => ({
  id: 'a',
  name: 'nas',
  beat,
  at,
  leaseMs: MINUTE,
  slots: 1,
  load: 0,
  stopping: false,
  running: [],
  refused: 0,
  lastRefusal: null,
});

test("a worker is forgotten after a day by the engine's clock, not by its own", () => {
  const workers = new WorkerRegistry();
  workers.update([heartbeat(1, NOW - 8 * DAY)], NOW);
  expect(workers.expired(NOW + DAY)).toEqual([]);
  expect(workers.expired(NOW + DAY + 1)).toEqual(['a']);
});

test('the last heartbeat of a worker that died while the engine slept is not taken for a wrong clock', () => {
  const workers = new WorkerRegistry();
  workers.update([heartbeat(1, NOW)], NOW);
  workers.update([heartbeat(99, NOW + MINUTE)], NOW + HOUR);
  expect(workers.skews()).toEqual([]);
  workers.update([heartbeat(100, NOW + 2 * HOUR)], NOW + HOUR + SECOND);
  expect(workers.skews()).toEqual([{ workerId: 'a', aheadMs: HOUR - SECOND }]);
});
