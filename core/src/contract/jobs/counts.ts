import {
  JOB_STATES,
  type JobCounts,
  type JobState,
  type JobTally,
  TALLY_STATES,
  type TallyState,
} from './models.ts';

export const UNFINISHED_STATES: readonly JobState[] = ['pending', 'running'];

/** The states that a retry applies to, unless it asks for any state. */
export const RETRYABLE_STATES: readonly JobState[] = ['failed', 'cancelled'];

export function isUnfinished(state: JobState): boolean {
  return UNFINISHED_STATES.includes(state);
}

export function sumCounts(counts: JobCounts, states: readonly JobState[] = JOB_STATES): number {
  return states.reduce((total, state) => total + counts[state], 0);
}

export function countUnfinished(counts: JobCounts): number {
  return sumCounts(counts, UNFINISHED_STATES);
}

export function sumTally(tally: JobTally, states: readonly TallyState[] = TALLY_STATES): number {
  return states.reduce((total, state) => total + tally[state], 0);
}

/** The states of the jobs that can be counted so. */
export function statesCountedAs(state: TallyState): readonly JobState[] {
  return state === 'pending' || state === 'paused' ? UNFINISHED_STATES : [state];
}
