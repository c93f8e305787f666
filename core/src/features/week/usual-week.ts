import {
  formatHours,
  HOUR,
  MACHINE_STATES,
  MINUTE,
  WEEK_STEP_MS,
  WEEKDAYS,
  type MachineState,
  type Week,
  type WeekHour,
} from '../../contract/index.ts';
import type { FeatureRuntime } from '../feature.ts';
import { Zone } from '../schedules/calendar/zone.ts';
import { isEnough, lastFourWeeks, measureHistory, readRecord } from './record.ts';
import { isAbsent, type Steps } from './steps.ts';

const HOURS_PER_WEEK = 7 * 24;
/** 1 January 1970 was a Thursday. */
const EPOCH_HOUR = 3 * 24;
const AWAKE = MACHINE_STATES.filter((state) => !isAbsent(state));
const ABSENT = MACHINE_STATES.filter(isAbsent);
/** The days that a regular stretch may have: all, weekdays, the weekend, or one. */
const DAY_GROUPS = [[0, 1, 2, 3, 4, 5, 6], [0, 1, 2, 3, 4], [5, 6], ...WEEKDAYS.map((_name, day) => [day])];

type Minutes = WeekHour['minutes'];

const sumOf = (minutes: Minutes, states: readonly MachineState[]): number =>
  states.reduce((sum, state) => sum + minutes[state], 0);

/** Awake or not comes first, or an hour that is split between use and idleness could pass for one asleep. */
function usualOf(minutes: Minutes): MachineState | null {
  const states = sumOf(minutes, AWAKE) >= sumOf(minutes, ABSENT) ? AWAKE : ABSENT;
  const [most] = states.toSorted((a, b) => minutes[b] - minutes[a]);
  return most && minutes[most] > 0 ? most : null;
}

/** Of the stretches in which every hour is usually in one of `states`, the one with the most time in them. */
function findStretch(hours: WeekHour[], states: MachineState[]): string | null {
  let best: { share: number; text: string } | null = null;
  for (const days of DAY_GROUPS)
    for (let from = 0; from < 24; from += 1)
      for (let length = 1, share = 0; length <= (from === 0 ? 24 : 23); length += 1) {
        const added = days.flatMap((day) => hours[(day * 24 + from + length - 1) % HOURS_PER_WEEK] ?? []);
        if (!added.every(({ usual }) => usual !== null && states.includes(usual))) break;
        for (const { minutes } of added) share += sumOf(minutes, states) / sumOf(minutes, MACHINE_STATES);
        const to = (from + length) % 24 || 24;
        if (share > (best?.share ?? 0))
          best = { share, text: formatHours({ days, from: from * 60, to: to * 60 }) };
      }
  return best?.text ?? null;
}

/** Folds a record into one week, by the clock on the wall. */
function findUsualWeek({ first, states }: Steps, zone: Zone): Pick<Week, 'days' | 'mostAwake' | 'mostIdle'> {
  const counted = Array.from({ length: HOURS_PER_WEEK }, (): Minutes => ({
    'in-use': 0,
    idle: 0,
    running: 0,
    asleep: 0,
    off: 0,
  }));
  for (const [index, state] of states.entries()) {
    if (state === null) continue;
    const at = (first + index) * WEEK_STEP_MS;
    const minutes = counted[(Math.floor((at + zone.offsetMs(at)) / HOUR) + EPOCH_HOUR) % HOURS_PER_WEEK];
    if (minutes) minutes[state] += WEEK_STEP_MS / MINUTE;
  }
  const hours = counted.map((minutes) => ({ usual: usualOf(minutes), minutes }));
  return {
    days: WEEKDAYS.map((_name, day) => hours.slice(day * 24, (day + 1) * 24)),
    mostAwake: findStretch(hours, AWAKE),
    mostIdle: findStretch(hours, ['idle']),
  };
}

export function readWeek(runtime: FeatureRuntime): Week {
  const record = readRecord(runtime);
  const [history, zone] = [measureHistory(runtime, record), runtime.machine.zone()];
  return isEnough(history)
    ? { history, zone, ...findUsualWeek(lastFourWeeks(record), Zone.named(zone)) }
    : { history, zone, days: null, mostAwake: null, mostIdle: null };
}
