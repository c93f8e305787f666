import { z } from 'zod';
import { byId, page, paging, type MethodTable } from '../protocol/method.ts';
import { count, id, time } from '../protocol/schemas.ts';
import { mergeResult } from './merges.ts';
import { job, jobCounts, jobDetail, jobFilter, jobTally, outputChunk } from './models.ts';
import { newJob } from './spec.ts';

const byIds = z.strictObject({ ids: z.array(id) });
const byFilter = z.strictObject({ filter: jobFilter });
const selection = z.union([byIds, byFilter]);

/** A job whose queue has been removed goes to the default queue. With this it is skipped, so that a client can ask first. */
const skipRemovedQueues = z.boolean().optional();

/** `skipped` jobs were in a state that the action does not apply to. */
const bulkResult = z.object({ changed: count, skipped: count });

export const jobMethods = {
  'jobs.add': {
    input: newJob,
    output: job.extend({
      merged: mergeResult.nullable(),
      warnings: z.array(z.string()),
      /** Like `waitingFor`, without the needs that are not known to be unmet. An older engine leaves it out. */
      expectedWait: z.string().nullable().optional(),
    }),
    reads: [],
  },
  /** Newest first. */
  'jobs.list': {
    input: jobFilter.extend(paging),
    output: page(job),
    reads: ['activity', 'batches', 'jobs', 'queues', 'drains'],
  },
  'jobs.count': { input: jobFilter, output: jobCounts, reads: ['jobs'] },
  /** The counts that are shown to users, and when by the engine's clock they were taken. */
  'jobs.tally': {
    input: jobFilter,
    output: z.object({ tally: jobTally, at: time }),
    reads: ['activity', 'jobs'],
  },
  'jobs.get': { input: byId, output: jobDetail, reads: ['activity', 'batches', 'jobs', 'queues', 'drains'] },
  /** How many on-success and on-failure hooks have still to end: of a queue's jobs and batches, of one batch, or of all. */
  'hooks.owed': {
    input: jobFilter.pick({ queue: true, batch: true }),
    output: z.object({ count }),
    reads: ['jobs', 'batches'],
  },
  /** Applies to pending and running jobs. */
  'jobs.cancel': {
    input: selection,
    output: bulkResult.extend({
      /** The other jobs that waited for these. Those of a running job go once it has ended. */
      alsoCancelled: count.optional(),
      /** For a filter, up to a page of the jobs that were running. One may still end by itself, and keep its outcome. */
      stopping: z.array(id).optional(),
    }),
    reads: [],
  },
  /** Resets the attempts of failed and cancelled jobs and queues them. With `anyState`, succeeded and delayed ones run now too. */
  'jobs.retry': {
    input: z.union([
      z.union([byIds.extend({ skipRemovedQueues }), byFilter.extend({ skipRemovedQueues })]),
      byIds.extend({ anyState: z.boolean(), skipRemovedQueues }),
    ]),
    /** Each list is left out when it is empty, and holds at most a page. */
    output: bulkResult.extend({
      /** The other jobs that Lull had cancelled for these, and that now wait again. */
      broughtBack: count.optional(),
      /** A newer job, `to`, has replaced the job, and was retried instead if its state allowed that. */
      redirected: z.array(z.object({ id, to: id })).optional(),
      refused: z.array(z.object({ id, message: z.string(), hint: z.string() })).optional(),
      /** The queues that no longer exist, and how many of the jobs were in each. */
      removedQueues: z.array(z.object({ name: z.string(), jobs: count })).optional(),
    }),
    reads: [],
  },
  /** Up to 256 KB of a run's output, from a byte offset. The latest run, unless one is named. */
  'jobs.output': {
    input: z.strictObject({
      id,
      runId: id.optional(),
      offset: count.default(0),
      encoding: z.enum(['utf8', 'base64']).default('utf8'),
    }),
    output: outputChunk,
    reads: ['output', 'jobs'],
  },
} satisfies MethodTable;
