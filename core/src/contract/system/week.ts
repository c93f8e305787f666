import { z } from 'zod';
import { DAY, HOUR, MINUTE } from '../format/duration.ts';
import { plural } from '../format/numbers.ts';
import { formatTimeOfDay } from '../jobs/hours.ts';
import { nothing, type MethodTable } from '../protocol/method.ts';
import { count } from '../protocol/schemas.ts';

/** The record holds one state for each step. */
export const WEEK_STEP_MS = 5 * MINUTE;
/** How many days the usual week and a rehearsal look back. */
export const WEEK_DAYS_READ = 28;
/** Two more, because those days are local ones, and a rehearsal does not count today. */
export const WEEK_DAYS_KEPT = WEEK_DAYS_READ + 2;

/** `off`: Lull was not running. `running`: it was, but could not tell whether anyone was there. */
const machineState = z.enum(['in-use', 'idle', 'running', 'asleep', 'off']);
export type MachineState = z.infer<typeof machineState>;
export const MACHINE_STATES = machineState.options;

export const MACHINE_STATE_WORDS: Record<MachineState | 'unrecorded', string> = {
  'in-use': 'In use',
  idle: 'Idle',
  running: 'Awake, use unknown',
  asleep: 'Asleep',
  off: 'Off',
  unrecorded: 'No record',
};

export const weekHistory = z.object({
  /** The setting `recordWeek`. */
  recording: z.boolean(),
  /** How much of the last four weeks is recorded. */
  recordedMs: count,
  /** With less than this, there is no usual week and no rehearsal. */
  neededMs: count,
  stepMs: count,
});
export type WeekHistory = z.infer<typeof weekHistory>;

const weekHour = z.object({
  /** Null if nothing was recorded at this hour. */
  usual: machineState.nullable(),
  /** The minutes in each state, over the last four weeks. */
  minutes: z.record(machineState, count),
});
export type WeekHour = z.infer<typeof weekHour>;

const week = z.object({
  history: weekHistory,
  /** The engine's zone, which the days and hours are in. */
  zone: z.string(),
  /** Monday to Sunday, with 24 hours each. Null with too little history. */
  days: z.array(z.array(weekHour)).nullable(),
  /** The regular stretch with the most time awake, written as a queue's hours are. */
  mostAwake: z.string().nullable(),
  /** The same for time awake and idle. */
  mostIdle: z.string().nullable(),
});
export type Week = z.infer<typeof week>;

export const weekMethods = {
  'week.get': { input: nothing, output: week, reads: ['week', 'settings'] },
  /** Recording goes on from now, unless it is turned off. */
  'week.erase': { input: nothing, output: z.object({ erasedMs: count }), reads: [] },
} satisfies MethodTable;

/** Rounded down, such as `3 days` or `5 hours`. */
export function describeRecorded(ms: number): string {
  if (ms >= DAY) return plural(Math.floor(ms / DAY), 'day');
  return ms >= HOUR ? plural(Math.floor(ms / HOUR), 'hour') : plural(Math.floor(ms / MINUTE), 'minute');
}

/** Follows a sentence that says what there is too little history for. */
export function describeShortHistory({ recording, recordedMs, neededMs }: WeekHistory): string {
  const has = recordedMs > 0 ? describeRecorded(recordedMs) : 'nothing';
  const needs = `needs ${describeRecorded(neededMs)}`;
  return recording
    ? `Lull has recorded ${has} so far, and ${needs}.`
    : `Recording is off. Lull has ${has} on record, and ${needs}.`;
}

export function describeWeekBasis({ recording, recordedMs, stepMs }: WeekHistory): string {
  const basis = `From ${describeRecorded(recordedMs)} on record, in steps of ${describeRecorded(stepMs)}.`;
  return recording ? basis : `${basis} Recording is off.`;
}

const ALL_HOURS = '00:00-24:00';

function inWords(hours: string): string {
  if (hours === ALL_HOURS) return 'at all hours';
  return /^\d/.test(hours) ? `every day ${hours}` : /\d/.test(hours) ? hours : `all day ${hours}`;
}

export function describeWeek({ days, mostAwake, mostIdle }: Week): string {
  if (mostAwake === null) return 'There is no hour at which this machine is usually awake with Lull running.';
  const awake = `This machine is most often awake ${inWords(mostAwake)}`;
  if (mostIdle !== null) return `${awake}, and awake and idle ${inWords(mostIdle)}.`;
  const isUseKnown = days?.flat().some(({ usual }) => usual === 'in-use');
  return `${awake}. ${isUseKnown ? 'There is no hour at which it is usually idle.' : 'When it is idle is not known.'}`;
}

/** Such as `asleep 00:00-08:00, in use 08:00-24:00`. */
export function describeUsualDay(hours: WeekHour[]): string {
  const starts = hours.flatMap(({ usual }, hour) =>
    hours[hour - 1]?.usual === usual ? [] : { usual, hour },
  );
  return starts
    .map(({ usual, hour }, index) => {
      const times = [hour, starts[index + 1]?.hour ?? hours.length].map((each) => formatTimeOfDay(each * 60));
      const words = usual === 'running' ? 'awake' : MACHINE_STATE_WORDS[usual ?? 'unrecorded'].toLowerCase();
      return `${words} ${times.join('-')}`;
    })
    .join(', ');
}
