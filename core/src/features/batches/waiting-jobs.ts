import { itemNoun, tryOr } from '../../contract/index.ts';
import { encodePayload } from '../../queue/codec.ts';
import type { JobDefinition, OwnedJob, QueueContext, RetryPlan } from '../../queue/context.ts';
import { decodeGate } from '../../queue/gate.ts';
import { rowFromTemplate, shortenName, toTemplate } from '../../queue/job-row.ts';
import { hasJob } from '../../queue/store/job-reader.ts';
import { findQueue } from '../../queue/store/queues.ts';
import { redefineWaitingJobs } from '../../queue/store/redefine.ts';
import { markReplaced } from '../../queue/store/replaced.ts';
import { planJob } from '../../tasks/job-plan.ts';
import { itemOf } from './batch-item.ts';
import { findFile } from './file-jobs.ts';
import { fileJobSpec } from './file-job-spec.ts';
import { createLineCheck } from './list-chunks.ts';
import { guardOf } from './made-results.ts';
import { findResultsDrive, needingDrive } from './results-drive.ts';
import { findBatch, selectBatches, type BatchRow } from './store.ts';

const FILE_OF_JOB = 'SELECT rel FROM batch_files INDEXED BY batch_files_by_job WHERE job_id = ?';

const fileOf = ({ catalog }: QueueContext, job: OwnedJob): string | undefined =>
  catalog.sql<{ rel: string }>(FILE_OF_JOB).get(job.id)?.rel;

/** Returns a function that gives a file's job as the batch would add it now. It does not read the disk. */
function createDefiner(context: QueueContext, batch: BatchRow): (job: OwnedJob) => JobDefinition | undefined {
  const { name, spec } = batch;
  const drive = findResultsDrive(context, spec);
  const { task, payload, options } = planJob(needingDrive(fileJobSpec(spec), drive));
  // A template's payload must be valid, and each job has an address of its own.
  const { template } = toTemplate(
    task,
    { ...payload, ...(spec.job.http && { url: 'http://host/' }) },
    options,
  );
  const isUnfit = createLineCheck(spec);
  return (job) => {
    const rel = fileOf(context, job);
    if (rel === undefined || isUnfit(rel)) return undefined;
    const item = itemOf(spec, rel);
    const { file } = item;
    const { needs = [] } = decodeGate(job.gate);
    const mountPoints = needs.flatMap((need) => (need.type === 'path' && need.mounted ? [need.path] : []));
    if (drive?.wasMounted) mountPoints.push(drive.path);
    // The drive that a moved folder is on is not known here, and the folder's own check covers its absence.
    const place = job.subject === file?.path ? (job.subjectPlace ?? undefined) : undefined;
    const ofFile = {
      name: shortenName(rel),
      payload: encodePayload(task, { ...payload, ...item, ...guardOf(context, batch, rel) })[0],
    };
    const diskFacts = { mountPoints, subject: file && { name: file.path, place } };
    return rowFromTemplate({ ...template, ...ofFile }, diskFacts, 0, { ...options.gate, batch: name });
  };
}

/** Gives the batch's waiting jobs its present settings, inside the caller's transaction. Returns how many changed. */
export function updateWaitingJobs(context: QueueContext, batch: BatchRow): number {
  return redefineWaitingJobs(context, { batch: batch.name }, createDefiner(context, batch));
}

const REPLACED_AND_WAITING = `SELECT id FROM jobs WHERE batch = ? AND state = 'pending' AND replaced`;

/** An earlier catalog format stored edits without changing the waiting jobs, and let a file have two of them. */
export function updateOutdatedJobs(context: QueueContext): void {
  for (const batch of selectBatches(context, 'jobs_outdated')) {
    context.catalog.transact(() => {
      for (const id of context.catalog.sql<number>(REPLACED_AND_WAITING).pluck().all(batch.name))
        markReplaced(context, id, 'Its file has a newer job');
      if (findQueue(context, batch.queue)) updateWaitingJobs(context, batch);
      context.catalog.sql('UPDATE batches SET jobs_outdated = 0 WHERE id = ?').run(batch.id);
    });
  }
}

const batchOf = (context: QueueContext, job: OwnedJob): BatchRow | undefined =>
  job.batch === null ? undefined : findBatch(context, job.batch);

export function currentDefinition(context: QueueContext, job: OwnedJob): JobDefinition | undefined {
  const batch = batchOf(context, job);
  const definition = batch && createDefiner(context, batch)(job);
  // A run that returns to a queue that has been removed would never be claimed again. A retry moves such a job itself.
  const isStranded = definition && job.state === 'pending' && !findQueue(context, definition.queue);
  return isStranded ? { ...definition, queue: job.queue } : definition;
}

/** A retry of a job that no longer stands for its file goes to the file's present job, or is refused. */
export function planRetry(context: QueueContext, job: OwnedJob): RetryPlan | undefined {
  const batch = batchOf(context, job);
  if (!batch || fileOf(context, job) !== undefined) return undefined;
  const rel = tryOr(() => (JSON.parse(job.payload) as { file: { rel: string } }).file.rel, '');
  const file = findFile(context, batch.id, rel);
  const noun = itemNoun(batch.spec);
  if (!file) {
    const message = `The ${noun} of job ${job.id} is no longer part of batch "${batch.name}".`;
    return {
      type: 'refuse',
      message,
      hint: `If the ${noun} is back${noun === 'file' ? ', or no longer excluded' : ' on the list'}, run the batch again.`,
    };
  }
  if (file.state === 'succeeded') {
    const message = `Job ${file.jobId} has replaced job ${job.id}, and has done its ${noun}.`;
    return { type: 'refuse', message, hint: `To do the ${noun} once more, retry job ${file.jobId}.` };
  }
  if (hasJob(context, file.jobId)) return { type: 'redirect', jobId: file.jobId };
  const message = `Job ${file.jobId} replaced job ${job.id}, and has since been pruned.`;
  return {
    type: 'refuse',
    message,
    hint: `Run the batch again, which takes every ${noun} that is not done.`,
  };
}
