import { expect, test } from 'vitest';
import { HOUR, MINUTE } from '../contract/index.ts';
import { delay } from '../timers/clock.ts';
import { createTestClock } from '../timers/test-clock.ts';
import type { DesktopSample } from './base/hardware.ts';
import { DesktopSensor, NO_SOURCES } from './desktop-sensor.ts';

const AWAY = {
  type: 'read',
  idleMs: HOUR,
  locked: false,
  inhibitors: [],
  sources: NO_SOURCES,
} satisfies DesktopSample;

function setUp(first: DesktopSample | Error = AWAY) {
  const clock = createTestClock();
  const desktop = { answer: first, delaysMs: [] as number[], opened: 0, closed: 0 };
  const read = async (): Promise<DesktopSample> => {
    const [answer, delayMs] = [desktop.answer, desktop.delaysMs.shift()];
    if (delayMs) await delay(clock, delayMs);
    if (answer instanceof Error) throw answer;
    return answer;
  };
  const sensor = new DesktopSensor(
    clock,
    () => ((desktop.opened += 1), { read, close: () => void (desktop.closed += 1) }),
    () => ({ source: 'cpu', idleMs: HOUR, locked: false }),
  );
  async function poll() {
    const reading = sensor.refresh().then(() => sensor.read());
    if (desktop.delaysMs.length > 0) await clock.advance(700);
    return reading;
  }
  return { clock, desktop, sensor, poll };
}

test('the desktop is not opened until it is needed, and never once closed', async () => {
  const { desktop, sensor, poll } = setUp();
  expect(desktop.opened).toBe(0);
  await poll();
  await poll();
  sensor.close();
  await poll();
  expect(desktop).toMatchObject({ opened: 1, closed: 1 });
});

test('only with no session does idleness go by the CPU', async () => {
  expect(await setUp({ type: 'no-session' }).poll()).toMatchObject({ source: 'cpu', idleMs: HOUR });
  const unreadable = setUp({ type: 'unreadable', problem: 'Why.', locked: true, sources: NO_SOURCES });
  expect(await unreadable.poll()).toMatchObject({ source: 'unknown', problem: 'Why.', locked: true });
  expect(await setUp(new Error('gone')).poll()).toMatchObject({
    source: 'unknown',
    problem: 'The desktop cannot be read: gone.',
  });
});

test('an answer is good for half a second, and then means present', async () => {
  const { clock, sensor, poll } = setUp({ ...AWAY, locked: true });
  await poll();
  await clock.advance(500);
  expect(sensor.read()).toMatchObject({ idleMs: HOUR, awayMs: HOUR, locked: true });
  await clock.advance(1);
  expect(sensor.read()).toMatchObject({ source: 'input', idleMs: 0, awayMs: 0, locked: false });
});

test('a late answer is asked for again, and a desktop that stays silent means present and then unknown', async () => {
  const { clock, desktop, poll } = setUp();
  desktop.delaysMs = [600, 10];
  expect(await poll()).toMatchObject({ idleMs: HOUR });
  await clock.advance(200);
  desktop.delaysMs = [HOUR, HOUR];
  expect(await poll()).toMatchObject({ source: 'input', idleMs: 0 });
  await clock.advance(10_000);
  expect(await poll()).toMatchObject({ source: 'unknown', idleMs: 0 });
});

test('time under an inhibitor is not time away', async () => {
  const { clock, desktop, poll } = setUp({ ...AWAY, inhibitors: [{ who: 'mpv', why: null }] });
  expect(await poll()).toMatchObject({ idleMs: HOUR, awayMs: 0 });
  desktop.answer = AWAY;
  await clock.advance(MINUTE);
  expect(await poll()).toMatchObject({ idleMs: HOUR, awayMs: 0, inhibitors: [] });
  await clock.advance(MINUTE);
  expect(await poll()).toMatchObject({ idleMs: HOUR, awayMs: MINUTE });
});

test('nothing is idle once a sleep is announced, and idle time starts again at the wake', async () => {
  const { clock, sensor, poll } = setUp({ ...AWAY, locked: true });
  sensor.noteSleep('suspend');
  expect(await poll()).toMatchObject({ idleMs: 0, locked: false });
  await clock.advance(1);
  sensor.noteSleep('resume');
  expect(sensor.read()).toMatchObject({ idleMs: 0, locked: false });
  await clock.advance(MINUTE);
  expect(await poll()).toMatchObject({ idleMs: MINUTE, locked: true });
});

test('a sleep that nobody announced voids the last answer, and one that never came is forgotten', async () => {
  const { clock, sensor, poll } = setUp();
  await poll();
  await clock.advance(1);
  clock.jump(HOUR);
  expect(sensor.read().idleMs).toBe(0);
  sensor.noteSleep('suspend');
  await clock.advance(2 * MINUTE);
  expect((await poll()).idleMs).toBe(2 * MINUTE);
});
