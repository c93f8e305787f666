import { formatCount } from '../format/numbers.ts';
import type { MissedRange, Schedule, ScheduleHealth } from './models.ts';

export function scheduleHealth({
  state,
  lastError,
  overdue,
  failure,
  warning,
}: Pick<Schedule, 'state' | 'lastError' | 'overdue'> &
  Partial<Record<'failure' | 'warning', object | boolean | null>>): ScheduleHealth {
  if (state !== 'active') return state;
  if (lastError) return 'failing';
  if (overdue) return 'overdue';
  if (failure) return 'failed';
  return warning ? 'warning' : 'active';
}

type Run = Schedule['recent'][number];

/** How a schedule's run went. For a job that repeats a batch, that is how its pass did. */
export function outcomeOfRun({ state, result, pass }: Run): Pick<Run, 'state' | 'result'> {
  if (state !== 'succeeded' || !pass || pass === 'ok') return { state, result };
  if (pass === 'warning' || pass === 'skipped') return { state, result: pass };
  return { state: pass === 'open' ? 'running' : pass, result: null };
}

/** The occurrences of a missed range that have had no run since, or one that failed or was cancelled. */
export function countStillMissed({ count, madeUp }: MissedRange): number {
  return Math.max(0, count - madeUp);
}

/** A schedule's occurrences that are still missed, apart from those that its own policy asked for. */
export function countUnexpected({ missed, madeUp, expected }: Schedule): number {
  return missed - madeUp - expected;
}

export function describeMissed(schedule: Schedule): string {
  const { expected } = schedule;
  return `${formatCount(countUnexpected(schedule))} missed${expected > 0 ? `, ${formatCount(expected)} left out as expected` : ''}`;
}

/** A range is made up only when all its runs have succeeded. Until they have ended, it is `making-up`. */
export type RangeState = 'open' | 'acknowledged' | 'expected' | 'making-up' | 'made-up';

export function rangeState(range: MissedRange): RangeState {
  if (countStillMissed(range) > 0)
    return range.acknowledged ? 'acknowledged' : range.expected ? 'expected' : 'open';
  return range.makeUps.unfinished > 0 ? 'making-up' : 'made-up';
}
