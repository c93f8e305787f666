import { expect, test } from 'vitest';
import { createRecorded, OFFICE, type Routine } from '../../../test/machine-week.ts';
import { describeShortHistory, describeUsualDay, describeWeek, parseHours } from '../../contract/index.ts';
import { readWeek } from './usual-week.ts';

function weekOf(routine: Routine, zone = 'UTC', days?: number) {
  const { runtime, machine } = createRecorded(routine, days);
  machine.zone = zone;
  const week = readWeek(runtime);
  return { ...week, words: describeWeek(week), dayWords: week.days?.map(describeUsualDay) };
}

test("the week shows what is usual at each hour, in the machine's zone", () => {
  const week = weekOf(OFFICE);
  expect(week.words).toBe(
    'This machine is most often awake Mon-Fri 09:00-18:00, and awake and idle Mon-Fri 12:00-13:00.',
  );
  expect(week.dayWords?.[0]).toBe(
    'asleep 00:00-09:00, in use 09:00-12:00, idle 12:00-13:00, in use 13:00-18:00, asleep 18:00-24:00',
  );
  expect(week.dayWords?.[6]).toBe('asleep 00:00-24:00');
  expect(week.days?.[0]?.[12]?.minutes).toEqual({ 'in-use': 0, idle: 240, running: 0, asleep: 0, off: 0 });

  const tokyo = weekOf(OFFICE, 'Asia/Tokyo');
  expect(tokyo).toMatchObject({ mostAwake: 'Mon-Fri 18:00-03:00', mostIdle: 'Mon-Fri 21:00-22:00' });
  expect(parseHours(tokyo.mostAwake ?? '')).toEqual({ days: [0, 1, 2, 3, 4], from: 18 * 60, to: 3 * 60 });
});

test('an hour that is mostly awake does not pass for asleep because its use varies', () => {
  const week = weekOf(({ hour }) => (hour % 1 < 0.4 ? 'asleep' : hour % 1 < 0.7 ? 'in-use' : 'idle'));
  expect(new Set(week.days?.flat().map(({ usual }) => usual))).toEqual(new Set(['in-use']));
});

test.each<[Routine, string]>([
  [() => 'running', 'This machine is most often awake at all hours. When it is idle is not known.'],
  [
    () => 'in-use',
    'This machine is most often awake at all hours. There is no hour at which it is usually idle.',
  ],
  [() => 'off', 'There is no hour at which this machine is usually awake with Lull running.'],
  [
    ({ hour }) => (hour >= 7 && hour < 23 ? 'in-use' : 'idle'),
    'This machine is most often awake at all hours, and awake and idle every day 23:00-07:00.',
  ],
  [
    ({ weekday }) => (weekday % 6 === 0 ? 'idle' : 'off'),
    'This machine is most often awake all day Sat,Sun, and awake and idle all day Sat,Sun.',
  ],
])('the sentence claims only what was recorded: %#', (routine, words) => {
  expect(weekOf(routine).words).toBe(words);
});

test('it takes seven days, and with fewer it says how many there are', () => {
  expect(weekOf(OFFICE, 'UTC', 7).days).toHaveLength(7);
  const { days, history } = weekOf(OFFICE, 'UTC', 6.99);
  expect(days).toBeNull();
  expect(describeShortHistory(history)).toBe('Lull has recorded 6 days so far, and needs 7 days.');
});
