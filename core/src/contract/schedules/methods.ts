import { z } from 'zod';
import { job } from '../jobs/models.ts';
import { fileText, jobSpec } from '../jobs/spec.ts';
import { byId, byName, page, paging, type MethodTable } from '../protocol/method.ts';
import { count, id, time } from '../protocol/schemas.ts';
import { pastRun, scheduleHistory } from './history.ts';
import {
  scheduleBulk,
  scheduleBulkResult,
  scheduleFilter,
  scheduleMatches,
  scheduleSort,
} from './listing.ts';
import {
  crontabImport,
  missedFilter,
  missedRange,
  schedule,
  scheduleDetail,
  schedulePreview,
} from './models.ts';
import { scheduleSettings } from './settings.ts';

const runsAdded = z.object({
  added: count,
  /** When each of the added was due, earliest first, and the schedule's time zone. */
  times: z.array(time),
  zone: z.string(),
  /** Occurrences whose run has succeeded or is unfinished. */
  skipped: count,
  /** How many of the added take the place of a run that failed or was cancelled. */
  again: count,
  /** How many of the skipped are still waiting or running. */
  unfinished: count,
  warnings: z.array(z.string()),
});

/** `waitingJobs` counts those that took an edit, or that stay after a removal. */
const changedSchedule = scheduleDetail.extend({ waitingJobs: count });
const importing = { system: z.boolean().optional(), dryRun: z.boolean().optional() };

export const scheduleMethods = {
  /** Oldest first, unless it has a `sort`. The cursor is then the number of schedules before the page. */
  'schedules.list': {
    input: scheduleFilter.extend({ sort: scheduleSort.optional(), ...paging }),
    output: page(schedule),
    reads: ['schedules', 'missed', 'jobs', 'queues'],
  },
  /** Every schedule that matches, in brief. */
  'schedules.match': { input: scheduleFilter, output: scheduleMatches, reads: ['schedules', 'jobs'] },
  'schedules.history': { input: byName, output: scheduleHistory, reads: ['schedules', 'jobs'] },
  /** A job as its schedule's history has it. Null if it is not in one. */
  'schedules.pastRun': { input: byId, output: pastRun.nullable(), reads: ['schedules', 'jobs'] },
  'schedules.get': {
    input: byName,
    output: scheduleDetail,
    reads: ['schedules', 'missed', 'jobs', 'queues'],
  },
  /** Its jobs take the schedule's name, unless `job` has one. */
  'schedules.add': {
    input: scheduleSettings.extend({ name: z.string(), cron: z.string(), job: jobSpec }),
    output: scheduleDetail,
    reads: [],
  },
  /** A `job` replaces the old one entirely. The schedule's waiting jobs take the change. */
  'schedules.edit': {
    input: scheduleSettings.extend({
      name: z.string(),
      cron: z.string().optional(),
      job: jobSpec.optional(),
    }),
    output: changedSchedule,
    reads: [],
  },
  /** Keeps its ledger, its jobs and all that refers to it. `warnings` says if its source must follow. */
  'schedules.rename': { input: byName.extend({ to: z.string() }), output: scheduleDetail, reads: [] },
  'schedules.pause': { input: byName, output: scheduleDetail, reads: [] },
  'schedules.resume': { input: byName, output: scheduleDetail, reads: [] },
  /** Also removes its ledger and its history. Its jobs stay. */
  'schedules.remove': { input: byName, output: changedSchedule, reads: [] },
  /** Adds a job now, even while paused. This is not an occurrence, so the next time does not change. */
  'schedules.run': { input: byName, output: job, reads: [] },
  /** Does the same to several schedules. One that fails stops no other. */
  'schedules.bulk': { input: scheduleBulk, output: scheduleBulkResult, reads: [] },
  /** Adds a run for each past occurrence from `from` to `to`, both included, that has had none or was left undone. */
  'schedules.backfill': {
    input: byName.extend({ from: time, to: time, dryRun: z.boolean().optional() }),
    output: runsAdded,
    reads: [],
  },
  /** Checks a timing and its policies, and stores nothing. */
  'schedules.preview': {
    input: scheduleSettings.extend({
      cron: z.string(),
      /** The schedule that would have this timing. With it, a cycle is refused and its last success counts. */
      name: z.string().optional(),
      queue: z.string().optional(),
      /** Its job has a need or a lock, which changes the default for overlap. */
      hasNeedOrLock: z.boolean().optional(),
      after: time.optional(),
      count: z.int().min(1).max(1000, 'must be at most 1,000').default(5),
    }),
    output: schedulePreview,
    reads: ['schedules'],
  },
  /** `system` is for a table with a user column. `file` is a full path. */
  'schedules.import': {
    input: z.union([
      z.strictObject({ text: fileText, ...importing }),
      z.strictObject({ file: z.string(), ...importing }),
    ]),
    output: crontabImport,
    reads: [],
  },

  /** Newest first. */
  'missed.list': { input: missedFilter.extend(paging), output: page(missedRange), reads: ['missed'] },
  'missed.count': {
    input: missedFilter,
    /** `occurrences` leaves out those that are made up. */
    output: z.object({ ranges: count, occurrences: count }),
    reads: ['missed'],
  },
  'missed.acknowledge': {
    input: z.union([z.strictObject({ ids: z.array(id) }), z.strictObject({ filter: missedFilter })]),
    output: z.object({ changed: count }),
    reads: [],
  },
  /** Adds a run for each occurrence of a range that is still missed, or for the `latest` few of those. */
  'missed.run': {
    input: z.strictObject({ id, latest: z.int().min(1).optional() }),
    output: runsAdded,
    reads: [],
  },
  'missed.csv': { input: missedFilter, output: z.string(), reads: ['missed'] },
} satisfies MethodTable;
