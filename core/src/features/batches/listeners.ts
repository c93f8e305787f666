import type { Wait } from '../../queue/context.ts';
import { jobChanged } from '../../queue/events.ts';
import type { Feature } from '../feature.ts';

const COPY_JOB_STATE = `
  UPDATE batch_files SET state = :state, started_at = :startedAt, finished_at = :finishedAt, stamp = coalesce(:stamp, stamp)
  WHERE job_id = :id`;

const IS_PAUSED = `SELECT 1 AS value FROM batches WHERE name = ? AND state = 'paused'`;

const PAUSED: Wait = { reason: 'batch-paused', words: 'its batch to be resumed' };

export const batchListeners: Feature<unknown> = {
  setUp({ catalog }) {
    catalog.on(jobChanged, (job) => job.batch !== null && catalog.sql(COPY_JOB_STATE).run(job));
    return {
      whyGateClosed: ({ batch }) =>
        batch !== undefined && catalog.number(IS_PAUSED, batch) ? PAUSED : undefined,
    };
  },
};
