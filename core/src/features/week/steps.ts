import { DAY, WEEK_STEP_MS, type MachineState } from '../../contract/index.ts';
import type { Gap } from '../presence/presence.ts';

export const STEPS_PER_DAY = DAY / WEEK_STEP_MS;

/** The step that an instant lies in, counted from 1970. */
export const stepAt = (at: number): number => Math.floor(at / WEEK_STEP_MS);

/** The states of consecutive steps. Null where there is no record. */
export interface Steps {
  first: number;
  states: (MachineState | null)[];
}

export const isAbsent = (state: MachineState | null | undefined): boolean =>
  state === 'off' || state === 'asleep';

/**
 * The steps from `first` up to `end`, by when Lull was up. It counts as up in a step if it was for a moment of it, since
 * a moment is enough to catch up on the schedules.
 */
export function stepsFromGaps(gaps: Gap[], first: number, end: number): Steps {
  const states = Array.from<MachineState>({ length: Math.max(0, end - first) }).fill('running');
  const indexOf = (step: number): number => Math.max(0, step - first);
  for (const { cause, from, to } of gaps)
    states.fill(cause === 'asleep' ? 'asleep' : 'off', indexOf(stepAt(from) + 1), indexOf(stepAt(to)));
  return { first, states };
}

/** An absence replaces nothing: a clock that was wrong and is corrected looks like one, over days that are recorded. */
export function overlay(older: Steps, newer: Steps): Steps {
  const states = older.states.map((state, index) => {
    const added = newer.states[older.first + index - newer.first] ?? null;
    return added === null || (state !== null && isAbsent(added)) ? state : added;
  });
  return { first: older.first, states };
}
