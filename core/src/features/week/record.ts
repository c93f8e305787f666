import { readSettings } from '../../catalog/settings.ts';
import {
  DAY,
  WEEK_DAYS_KEPT,
  WEEK_DAYS_READ,
  WEEK_STEP_MS,
  type MachineState,
  type WeekHistory,
} from '../../contract/index.ts';
import type { FeatureRuntime } from '../feature.ts';
import { Presence } from '../presence/presence.ts';
import { isAbsent, overlay, stepAt, STEPS_PER_DAY, stepsFromGaps, type Steps } from './steps.ts';
import {
  addSteps,
  readNextStep,
  readSteps,
  removeAllDays,
  removeDaysBefore,
  writeNextStep,
} from './store.ts';

const KEPT_STEPS = WEEK_DAYS_KEPT * STEPS_PER_DAY;
/** Each hour of the week must have come up once. */
const NEEDED_MS = 7 * DAY;

export const isRecording = ({ catalog }: FeatureRuntime): boolean => readSettings(catalog).recordWeek;

/** The whole steps that have passed since the last one was stored. The first time, that is all that `presence` has. */
function findNewSteps(runtime: FeatureRuntime, end: number): Steps {
  const presence = runtime.get(Presence);
  const since = isRecording(runtime) ? presence.since() : null;
  if (since === null) return { first: end, states: [] };
  const first = Math.max(readNextStep(runtime.catalog) ?? -Infinity, stepAt(since), end - KEPT_STEPS);
  return stepsFromGaps(presence.gaps(first * WEEK_STEP_MS, end * WEEK_STEP_MS), first, end);
}

/** The record up to the last whole step, with what an engine has yet to store. */
export function readRecord(runtime: FeatureRuntime): Steps {
  const end = stepAt(runtime.clock.now());
  return overlay(readSteps(runtime.catalog, end - KEPT_STEPS, end), findNewSteps(runtime, end));
}

export function lastFourWeeks({ first, states }: Steps): Steps {
  const older = Math.max(0, states.length - WEEK_DAYS_READ * STEPS_PER_DAY);
  return { first: first + older, states: states.slice(older) };
}

export function measureHistory(runtime: FeatureRuntime, record: Steps): WeekHistory {
  const recordedMs = lastFourWeeks(record).states.filter((state) => state !== null).length * WEEK_STEP_MS;
  return { recording: isRecording(runtime), recordedMs, neededMs: NEEDED_MS, stepMs: WEEK_STEP_MS };
}

export const isEnough = ({ recordedMs, neededMs }: WeekHistory): boolean => recordedMs >= neededMs;

/** Stores the steps that have passed, and returns how many. `use` is how the machine was used during `step`. */
export function recordSteps(runtime: FeatureRuntime, seen?: { step: number; use: MachineState }): number {
  const { catalog, clock } = runtime;
  // Just after a wake, the sleep would otherwise not be on record yet.
  runtime.get(Presence).touch();
  const end = stepAt(clock.now());
  const { first, states } = findNewSteps(runtime, end);
  // The next step is one ahead just after the record was started afresh. Any more, and the clock was set back.
  const isSetBack = (readNextStep(catalog) ?? end) > end + 1;
  if (states.length === 0 && !isSetBack) return 0;
  const withUse = states.map((state, index) =>
    first + index === seen?.step && !isAbsent(state) ? seen.use : state,
  );
  catalog.transact(() => {
    if (states.length > 0) addSteps(catalog, { first, states: withUse });
    writeNextStep(catalog, end);
  });
  return states.length;
}

/** Keeps the time up to now from ever being filled in from `presence`. Call inside a transaction. */
export function recordFromNow({ catalog, clock }: FeatureRuntime): void {
  writeNextStep(catalog, Math.max(stepAt(clock.now()) + 1, readNextStep(catalog) ?? -Infinity));
}

/** Returns how much of the last four weeks was on record. */
export function eraseRecord(runtime: FeatureRuntime): number {
  return runtime.catalog.transact(() => {
    const { recordedMs } = measureHistory(runtime, readRecord(runtime));
    removeAllDays(runtime.catalog);
    recordFromNow(runtime);
    return recordedMs;
  });
}

/** `doubtMs` is how far the clock may be wrongly ahead. */
export function pruneRecord({ catalog, clock }: FeatureRuntime, doubtMs: number): void {
  removeDaysBefore(catalog, stepAt(clock.now() - doubtMs) - KEPT_STEPS);
}
