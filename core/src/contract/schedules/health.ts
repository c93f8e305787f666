import type { MissedRange, Schedule, ScheduleState } from './models.ts';

/** `failing`: the latest attempt to add its job failed. */
export type ScheduleHealth = ScheduleState | 'failing' | 'overdue';

export function scheduleHealth({
  state,
  lastError,
  overdue,
}: Pick<Schedule, 'state' | 'lastError' | 'overdue'>): ScheduleHealth {
  if (state !== 'active') return state;
  if (lastError) return 'failing';
  return overdue ? 'overdue' : 'active';
}

/** The occurrences of a missed range that have not been run since. */
export function countStillMissed({ count, madeUp }: MissedRange): number {
  return Math.max(0, count - madeUp);
}
