import { z } from 'zod';
import { DAY } from '../format/duration.ts';
import { jobFilter, jobResult, jobState } from '../jobs/models.ts';
import { paging, type MethodTable } from '../protocol/method.ts';
import { count, id, time } from '../protocol/schemas.ts';
import { missedRange, schedule, scheduleState } from '../schedules/models.ts';
import { idleDrain } from './idle-drains.ts';
import { absence } from './overview.ts';

/** One occurrence, or `count` of one type that fall into the same bucket of time. */
const timelineMark = z.object({
  /** `run` has a job, and takes the place of a `missed` one that it makes up. `manual` is a Run now. */
  type: z.enum(['run', 'manual', 'missed', 'upcoming']),
  at: time,
  count,
  /** With several runs, these fields describe the most urgent one: failed, then running, pending, a warning, cancelled, late. */
  state: jobState.nullable(),
  /** Null unless it has succeeded. Several runs are `skipped` only if all of them are. */
  result: jobResult.nullable(),
  jobId: id.nullable(),
  /** Set when the run started more than a minute after it was due, not counting jitter. */
  lateAt: time.nullable(),
  /** Set when the run was due before the span: when it started or ended within it, or else the span's start. */
  shownAt: time.nullable(),
  missId: id.nullable(),
  /** Of a miss. With several, that of the first that asks for attention, if any does. */
  reason: missedRange.shape.reason.nullable(),
  /** They are all misses that the user's own policy asked for. */
  expected: z.boolean(),
});
export type TimelineMark = z.infer<typeof timelineMark>;

const timelineLane = z.object({
  id,
  schedule: z.string(),
  state: scheduleState,
  timing: z.string(),
  timings: schedule.shape.timings,
  zone: schedule.shape.zone,
  /** It may lie beyond the span. */
  nextAt: time.nullable(),
  marks: z.array(timelineMark),
  /** Totals within the span shown. */
  ran: count,
  failed: count,
  warned: count,
  skipped: count,
  missed: count,
  /** How many of the missed ask for no attention. */
  expected: count,
  /** The most important fact, such as "failed, exit 2", "6 missed" or "ran 5h late". */
  note: z.object({ tone: z.enum(['danger', 'warning', 'plain']), text: z.string() }).nullable(),
});
export type TimelineLane = z.infer<typeof timelineLane>;

const timeline = z.object({
  from: time,
  now: time,
  to: time,
  /** Clipped to the span. */
  absences: z.array(absence),
  /** The latest 200 that overlap the span, oldest first. */
  idleDrains: z.array(idleDrain),
  /** When the record of uptime begins. No absences are known before it. */
  recordedFrom: time.nullable(),
  lanes: z.array(timelineLane),
  /** The `cursor` of the next page of lanes. */
  next: id.nullable(),
});
export type Timeline = z.infer<typeof timeline>;

export const timelineMethods = {
  /** From `pastMs` ago to `futureMs` ahead, with at most one mark of a type in each of `buckets` equal parts. */
  timeline: {
    input: z.strictObject({
      pastMs: z
        .int()
        .min(1)
        .max(31 * DAY),
      futureMs: count.max(31 * DAY),
      buckets: z.int().min(1).max(500).default(120),
      /** Part of a schedule's name, or of what it runs. */
      search: jobFilter.shape.search,
      /** Only the lanes of schedules that are broken, or that failed, warned or missed a run within the span. */
      problems: z.boolean().optional(),
      cursor: paging.cursor,
      limit: z.int().min(1).max(100).default(25),
    }),
    output: timeline,
    reads: ['idleDrains', 'schedules', 'missed', 'presence', 'jobs'],
  },
} satisfies MethodTable;
