import { z } from 'zod';
import { LIMITS } from '../base/limits.ts';
import { jobResult, jobState } from '../jobs/models.ts';
import { jobSpec } from '../jobs/spec.ts';
import { count, id, lineMessage, time } from '../protocol/schemas.ts';
import { scheduleTrend } from './history.ts';
import { catchUp, overlap, scheduleSettings } from './settings.ts';

/** The maximum number of runs that one backfill, or one Run now of a missed range, adds. */
export const MAX_BACKFILL = LIMITS.backfillRuns;

export const scheduleState = z.enum(['active', 'paused', 'broken']);
export type ScheduleState = z.infer<typeof scheduleState>;

/**
 * The worst first. `failing`: the latest attempt to add its job failed. `failed`: its latest occurrence did. `warning`:
 * that one succeeded with a warning.
 */
export const scheduleHealthName = z.enum([
  'broken',
  'failing',
  'failed',
  'overdue',
  'warning',
  'active',
  'paused',
]);
export type ScheduleHealth = z.infer<typeof scheduleHealthName>;

/** A job's ending as its schedule keeps it, which outlasts the job. `describeEnding` puts it into words. */
const ending = { jobId: id, reason: z.string().nullable(), tail: z.string().nullable(), dueAt: time };

/**
 * One of a schedule's timings. The times of a `calendar` are known in advance, so only it can be backfilled. A `since`
 * has one due time, and an `event` has none.
 */
const timingSummary = z.object({
  text: z.string(),
  type: z.enum(['calendar', 'since', 'event']),
  words: z.string(),
});
export type TimingSummary = z.infer<typeof timingSummary>;

export const schedule = z.object({
  id,
  name: z.string(),
  cron: z.string(),
  /** Its timings besides `cron`. */
  or: z.array(z.string()),
  /** All its timings in words. */
  timing: z.string(),
  /** `cron`, and then each of `or`. */
  timings: z.array(timingSummary),
  state: scheduleState,
  health: scheduleHealthName,
  /** Null when it is not active, or waits only for an event or for its own run to end. */
  nextAt: time.nullable(),
  lastFiredAt: time.nullable(),
  lastSuccessAt: time.nullable(),
  /** Why it is broken, or why its latest firing failed. */
  lastError: z.string().nullable(),
  errorCount: count,
  overdue: z.boolean(),
  /** Its oldest waiting job, if a need, a lock, its turn or its queue holds that back. */
  waiting: z.object({ jobId: id, waitingFor: z.string() }).nullable(),
  /** Null when made by hand. Otherwise the file or code that declared it, which overwrites it when it is next applied. */
  source: z.string().nullable(),
  queue: z.string(),
  /** What it runs, on one line. */
  runs: z.string(),
  tz: z.string().nullable(),
  /** The effective zone: `tz`, or the machine's. */
  zone: z.string(),
  catchUp,
  windowMs: count,
  catchUpMax: count,
  /** The effective policy. */
  overlap,
  minGapMs: count.nullable(),
  /** No occurrence starts before this. Null unless a least gap holds now. */
  gapEndsAt: time.nullable(),
  /** The effective wait. Null without a `since success` timing. */
  retryAfterMs: count.nullable(),
  jitterMs: count.nullable(),
  alertAfterMs: count.nullable(),
  /** How many failures in a row it takes for a notice. */
  alertFailures: count,
  /** Every occurrence so far is counted in exactly one of these two. */
  fired: count,
  missed: count,
  /** How many of the missed have a run that has succeeded or is unfinished. */
  madeUp: count,
  /** How many of the missed that are not made up lie in ranges that are `expected`. */
  expected: count,
  /** The failure of its latest occurrence, until a later one succeeds or it is dismissed. A Run now counts as one. */
  failure: z.object({ ...ending, failedAt: time }).nullable(),
  /** The warning with which its latest occurrence succeeded. A skip changes neither this nor `failure`. */
  warning: z.object({ ...ending, warnedAt: time }).nullable(),
  ...scheduleTrend.shape,
  /** Its latest jobs, newest first. `scheduledFor` is null for a Run now. */
  recent: z.array(
    z.object({
      jobId: id,
      state: jobState,
      result: jobResult.nullable(),
      /** For a job that repeats a batch: how its pass went, while the batch keeps that. */
      pass: z.enum([...jobResult.options, 'failed', 'cancelled', 'open']).nullable(),
      scheduledFor: time.nullable(),
      createdAt: time,
      tookMs: count.nullable(),
    }),
  ),
});
export type Schedule = z.infer<typeof schedule>;

export const scheduleDetail = schedule.extend({
  /** Null when it starts a task defined in code. */
  job: jobSpec.nullable(),
  /** The policies as they were given, with null for a default. */
  settings: scheduleSettings,
  /** Jobs up to this id that carry its name were added by a removed schedule. */
  jobsAfterId: count,
  unfinishedJobs: z.object({ waiting: count, running: count }),
  /** With a least gap, it assumes that each run succeeds at once. */
  upcoming: z.array(time),
  warnings: z.array(z.string()),
});
export type ScheduleDetail = z.infer<typeof scheduleDetail>;

export const schedulePreview = z.object({
  timing: z.string(),
  timings: z.array(timingSummary),
  zone: z.string(),
  /** The times of its calendars, and the one due time of a `since` timing, which is now if it is due at once. */
  next: z.array(time),
  warnings: z.array(z.string()),
  /** The effective policy. */
  overlap,
  /** What happens if the computer is asleep at the next run, in words. Null when it has only events. */
  afterSleep: z.string().nullable(),
});
export type SchedulePreview = z.infer<typeof schedulePreview>;

const missReason = z.enum([
  'superseded',
  'catch-up-max',
  'outside-window',
  'catch-up-skip',
  'overlap',
  'edited',
  'paused',
  'min-gap',
  'merged',
]);
export type MissReason = z.infer<typeof missReason>;

export const absenceCause = z.enum(['asleep', 'stopped', 'crashed']);
export type AbsenceCause = z.infer<typeof absenceCause>;

/** Consecutive occurrences that did not run, with the same reason and cause. */
export const missedRange = z.object({
  id,
  schedule: z.string(),
  reason: missReason,
  /** Null when Lull was running. */
  cause: absenceCause.nullable(),
  count,
  first: time,
  last: time,
  /** Its schedule's time zone. */
  zone: z.string(),
  /** The range is too long to count in full. */
  atLeast: z.boolean(),
  /** How many of them have since been given a run, which has succeeded or is unfinished. */
  madeUp: count,
  /** The runs that they were given and that have not succeeded. Only the unfinished are counted in `madeUp`. */
  makeUps: z.object({ unfinished: count, failed: count, cancelled: count }),
  acknowledged: z.boolean(),
  /** Its schedule's own policy asked for it, and any run in its place has succeeded or is under way. It asks for no attention. */
  expected: z.boolean(),
});
export type MissedRange = z.infer<typeof missedRange>;

export const missedFilter = z.strictObject({
  schedule: z.string().optional(),
  /** Only ranges that are neither acknowledged, expected nor fully made up. */
  open: z.boolean().optional(),
  upToId: id.optional(),
});
export type MissedFilter = z.infer<typeof missedFilter>;

export const crontabImport = z.object({
  entries: z.array(
    z.object({
      line: id,
      /** The schedule it becomes, or became at an earlier import. */
      name: z.string(),
      cron: z.string(),
      timing: z.string(),
      command: z.string(),
      stdin: z.string().nullable(),
      tz: z.string().nullable(),
      env: z.record(z.string(), z.string()),
      /** It was imported before, so it adds nothing. */
      exists: z.boolean(),
    }),
  ),
  /** The machine's time zone, which the entries with no `tz` follow. */
  zone: z.string(),
  /** Lines that could not be imported. */
  problems: z.array(lineMessage),
  warnings: z.array(lineMessage),
  /** Schedules added, all of them paused. 0 in a dry run. */
  added: count,
});
export type CrontabImport = z.infer<typeof crontabImport>;
