import type { FinishedJob, QueueContext, Wait } from '../../queue/context.ts';
import { jobChanged, jobEnded, jobWarned, waitingJobCancelled } from '../../queue/events.ts';
import { waitForTurn } from '../../queue/store/gates.ts';
import { awaitPassOfJob } from '../../queue/store/pass-dependents.ts';
import type { Feature } from '../feature.ts';
import { clockSetBack } from '../presence/events.ts';
import { findAwaitedPass, followPassBegun, followPassEnded } from './awaited-passes.ts';
import { whyCopyWaits } from './copies.ts';
import { checkDisk } from './disk-checks.ts';
import { passBegan, passEnded, passJoined } from './events.ts';
import { checkFolder } from './folder-presence.ts';
import { followJob, followWarning } from './follow-job.ts';
import { listHalted } from './halt.ts';
import { findBatchAwaitedBy, reviewPassOfJob } from './passes.ts';
import { findBatch, selectBatches } from './store.ts';
import { findHoldingTrial, refuseTrialRetry } from './unsaved-trials.ts';
import { currentDefinition, planRetry } from './waiting-jobs.ts';

// A waiting line that has left the list must not start before the scan has found that out.
const IS_PAUSED = `
  SELECT state = 'paused' AS value FROM batches WHERE name = ? AND (state = 'paused' OR (
    EXISTS (SELECT 1 FROM batch_folders WHERE batch_id = batches.id)
    AND EXISTS (SELECT 1 FROM batch_lists WHERE batch_id = batches.id AND replaced)))`;

const STANDS_FOR_FILE = `
  SELECT 1 AS value FROM batch_files INDEXED BY batch_files_by_job JOIN batches ON id = batch_id
  WHERE job_id = ? AND batches.state <> 'trial'`;

// A notice reports the failures since the one before it.
const ANNOUNCED_BY_NOW = 'UPDATE batches SET announced_at = :now WHERE announced_at > :now';

const PAUSED: Wait = { reason: 'batch-paused', words: 'its batch to be resumed' };
const READING_LIST: Wait = { reason: 'need', words: 'its batch to read the new list' };

function whyHeld(context: QueueContext, batch: string): Wait | undefined {
  const isPaused = context.catalog.number(IS_PAUSED, batch);
  if (isPaused !== null) return { ...(isPaused ? PAUSED : READING_LIST), on: { type: 'batch', name: batch } };
  const trial = findHoldingTrial(context, batch);
  return trial === null ? undefined : waitForTurn(trial);
}

function whyBatchesHold(
  context: QueueContext,
  queue: string,
  pending: number,
): Pick<Wait, 'words'> | undefined {
  const paused = selectBatches(context, `state = 'paused' AND pending > 0`).filter(
    (row) => row.queue === queue,
  );
  const [first] = paused;
  if (!first || paused.reduce((sum, row) => sum + row.pending, 0) < pending) return undefined;
  return {
    words: `${paused.length === 1 ? `batch "${first.name}"` : `${paused.length} batches`} to be resumed`,
  };
}

function restsOn(context: QueueContext, { id, batch, state }: FinishedJob): boolean {
  if (batch === null) return findBatchAwaitedBy(context, id) !== null;
  return state === 'failed' && context.catalog.number(STANDS_FOR_FILE, id) !== null;
}

export const batchListeners: Feature<unknown> = {
  setUp({ catalog, context }) {
    catalog.on(jobChanged, (job) => followJob(context, job));
    catalog.on(jobWarned, (job) => followWarning(context, job));
    catalog.on(jobEnded, ({ id }) => reviewPassOfJob(context, id));
    catalog.on(waitingJobCancelled, ({ id }) => reviewPassOfJob(context, id));
    catalog.on(passBegan, (pass) => followPassBegun(context, pass));
    catalog.on(passJoined, ({ jobId }) => awaitPassOfJob(context, jobId));
    catalog.on(passEnded, (pass) => followPassEnded(context, pass));
    catalog.on(clockSetBack, (time) => void catalog.sql(ANNOUNCED_BY_NOW).run(time));
    return {
      whyGateClosed: ({ batch, copy }) =>
        batch !== undefined
          ? whyHeld(context, batch)
          : copy === undefined
            ? undefined
            : whyCopyWaits(context, copy),
      currentDefinition: (job) => currentDefinition(context, job),
      whyBatchesHold: (queue, pending) => whyBatchesHold(context, queue, pending),
      haltedBatches: (queues) => listHalted(context, queues),
      planRetry: (job) => planRetry(context, job),
      refuseRetry: (jobId) => refuseTrialRetry(context, jobId),
      findAwaitedPass: (batch, jobId) => findAwaitedPass(context, batch, jobId),
      batchHeldOpenBy: (jobId) => findBatchAwaitedBy(context, jobId) ?? undefined,
      restsOn: (job) => restsOn(context, job) || undefined,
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
