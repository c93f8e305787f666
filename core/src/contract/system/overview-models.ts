import { z } from 'zod';
import { idleDrain } from './idle-models.ts';
import { count, id, jobState, time } from '../jobs/models.ts';
import { absenceCause, scheduleState } from '../schedules/models.ts';

/** A time in which Lull was not up. */
export const absence = z.object({ cause: absenceCause, from: time, to: time });
export type Absence = z.infer<typeof absence>;

export const attention = z.object({
  type: z.enum(['broken', 'fire-error', 'overdue', 'run-failed', 'batch-failed', 'missed', 'jobs-failed']),
  /** Whom it concerns. Both are null for `missed` and `jobs-failed`, which add up many. */
  schedule: z.string().nullable(),
  batch: z.string().nullable(),
  jobId: id.nullable(),
  /** A sentence, without that name. */
  message: z.string(),
});
export type Attention = z.infer<typeof attention>;

export const overview = z.object({
  /** The latest absence of the past week that mattered, and what became of the occurrences within it. */
  away: absence.extend({ missed: count, ranLate: count, failed: count }).nullable(),
  /** The most pressing first, and at most 50. */
  attention: z.array(attention),
  attentionCount: count,
  schedules: z.record(scheduleState, count),
  next: z.object({ schedule: z.string(), at: time }).nullable(),
  /** Jobs of any kind that finished in the past 24 hours. */
  lastDay: z.object({ succeeded: count, failed: count }),
});
export type Overview = z.infer<typeof overview>;

/** One occurrence, or `count` of one type that fall into the same bucket of time. */
const timelineMark = z.object({
  /** `run` has a job, and a `missed` one that was made up has a `run` mark as well. `manual` is a Run now. */
  type: z.enum(['run', 'manual', 'missed', 'upcoming']),
  at: time,
  count,
  /** Of several runs, these fields are the most pressing one's: failed, then running, pending, late. */
  state: jobState.nullable(),
  jobId: id.nullable(),
  /** Set when the run started more than a minute after it was due, jitter aside. */
  lateAt: time.nullable(),
  missId: id.nullable(),
});
export type TimelineMark = z.infer<typeof timelineMark>;

const timelineLane = z.object({
  id,
  schedule: z.string(),
  state: scheduleState,
  timing: z.string(),
  marks: z.array(timelineMark),
  /** Totals within the span shown. */
  ran: count,
  failed: count,
  missed: count,
  /** The most telling fact, such as "failed, exit 2", "6 missed" or "ran 5h late". */
  note: z.object({ tone: z.enum(['danger', 'warning', 'plain']), text: z.string() }).nullable(),
});
export type TimelineLane = z.infer<typeof timelineLane>;

export const timeline = z.object({
  from: time,
  now: time,
  to: time,
  /** Cut to the span. */
  absences: z.array(absence),
  /** The latest 200 that reach into the span, oldest first. */
  idleDrains: z.array(idleDrain),
  /** The time before Lull first ran, or before its record begins, has no bands. */
  recordedFrom: time.nullable(),
  lanes: z.array(timelineLane),
  /** The `cursor` of the next page of lanes. */
  next: id.nullable(),
});
export type Timeline = z.infer<typeof timeline>;
