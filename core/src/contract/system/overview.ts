import { z } from 'zod';
import { formatDuration } from '../format/duration.ts';
import { formatCount, plural } from '../format/numbers.ts';
import { nothing, type MethodTable } from '../protocol/method.ts';
import { count, time } from '../protocol/schemas.ts';
import { absenceCause, scheduleState } from '../schedules/models.ts';
import { CAUSE_WORDS } from '../schedules/wording.ts';
import { attention, ATTENTION_TOPICS } from './attention.ts';

/** A period in which Lull was not running. */
export const absence = z.object({ cause: absenceCause, from: time, to: time });
export type Absence = z.infer<typeof absence>;

const overview = z.object({
  /** The latest significant absence in the past week, and what happened to the occurrences within it. */
  away: absence.extend({ missed: count, ranLate: count, failed: count }).nullable(),
  /** The most urgent first, and at most 50. */
  attention: z.array(attention),
  attentionCount: count,
  /** How many workflows wait for a signal. */
  awaitingWorkflows: count,
  schedules: z.record(scheduleState, count),
  next: z.object({ schedule: z.string(), at: time }).nullable(),
  /** Jobs of any kind that finished in the past 24 hours. */
  lastDay: z.object({ succeeded: count, failed: count }),
});
export type Overview = z.infer<typeof overview>;

export const overviewMethods = {
  overview: { input: nothing, output: overview, reads: [...ATTENTION_TOPICS, 'presence'] },
} satisfies MethodTable;

export function describeAway({
  cause,
  from,
  to,
  missed,
  ranLate,
  failed,
}: NonNullable<Overview['away']>): string {
  const gap = `${CAUSE_WORDS[cause]} for ${formatDuration(Date.parse(to) - Date.parse(from))}.`;
  if (missed + ranLate === 0) return `${gap} No run was due.`;
  const outcomes = [
    ranLate > 0 && `${formatCount(ranLate)} caught up${failed > 0 ? ` (${formatCount(failed)} failed)` : ''}`,
    missed > 0 && `${formatCount(missed)} missed`,
  ];
  return `${gap} ${plural(missed + ranLate, 'run was', 'runs were')} due: ${outcomes.filter(Boolean).join(', ')}.`;
}
