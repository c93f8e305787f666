import type { QueueContext, Wait } from '../../queue/context.ts';
import { jobChanged } from '../../queue/events.ts';
import { waitForTurn } from '../../queue/store/gates.ts';
import type { Feature } from '../feature.ts';
import { clockSetBack } from '../presence/events.ts';
import { checkDisk } from './disk-checks.ts';
import { dropAfterRun } from './drop-unmatched.ts';
import { checkFolder } from './folder-presence.ts';
import { redoIfAskedFor } from './redo.ts';
import { findBatch } from './store.ts';
import { findHoldingTrial, refuseTrialRetry } from './unsaved-trials.ts';
import { currentDefinition, planRetry } from './waiting-jobs.ts';

// An edit reaches every waiting job, so a run that starts has its batch's present command.
const COPY_JOB_STATE = `
  UPDATE batch_files SET state = :state, started_at = :startedAt, finished_at = :finishedAt, 
    -- A worker's stamp has no inode, and must not erase that of a file that has not changed.
    stamp = iif(:stamp IS NULL OR instr(stamp, :stamp || '#') = 1, stamp, :stamp),
    command_id = iif(:state = 'running', (SELECT command_id FROM batches WHERE id = batch_id), command_id)
  WHERE job_id = :id`;

const IS_PAUSED = `SELECT 1 AS value FROM batches WHERE name = ? AND state = 'paused'`;

const STANDS_FOR_FILE = `
  SELECT 1 AS value FROM batch_files INDEXED BY batch_files_by_job JOIN batches ON id = batch_id
  WHERE job_id = ? AND batches.state <> 'trial'`;

// A notice reports the failures since the one before it.
const ANNOUNCED_BY_NOW = 'UPDATE batches SET announced_at = :now WHERE announced_at > :now';

const PAUSED: Wait = { reason: 'batch-paused', words: 'its batch to be resumed' };

function whyHeld(context: QueueContext, batch: string): Wait | undefined {
  if (context.catalog.number(IS_PAUSED, batch)) return PAUSED;
  const trial = findHoldingTrial(context, batch);
  return trial === null ? undefined : waitForTurn(trial);
}

export const batchListeners: Feature<unknown> = {
  setUp({ catalog, context }) {
    catalog.on(jobChanged, (job) => {
      if (job.batch === null) return;
      catalog.sql(COPY_JOB_STATE).run(job);
      dropAfterRun(context, job);
      if (job.state === 'succeeded') redoIfAskedFor(context, job.batch, job.id);
    });
    catalog.on(clockSetBack, (time) => void catalog.sql(ANNOUNCED_BY_NOW).run(time));
    return {
      whyGateClosed: ({ batch }) => (batch === undefined ? undefined : whyHeld(context, batch)),
      currentDefinition: (job) => currentDefinition(context, job),
      planRetry: (job) => planRetry(context, job),
      refuseRetry: (jobId) => refuseTrialRetry(context, jobId),
      restsOn: ({ id, batch, state }) =>
        (batch !== null && state === 'failed' && catalog.number(STANDS_FOR_FILE, id) !== null) || undefined,
      async isBatchAway(name) {
        const row = findBatch(context, name);
        return row !== undefined && !(await checkFolder(context, row));
      },
      async recover() {
        await checkDisk(context, Infinity);
      },
    };
  },
};
