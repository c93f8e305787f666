// A trial of unsaved settings is no job of a batch, but it works on one of the batch's files. So that no file is in two
// runs at once, and no discarded command has the last word, a batch waits for its trials and never runs one again.
import { itemNoun } from '../../contract/index.ts';
import type { QueueContext, RetryPlan } from '../../queue/context.ts';
import { markReplaced } from '../../queue/store/replaced.ts';
import type { BatchRow } from './store.ts';

const OPEN = `
  FROM batch_trials AS trial CROSS JOIN jobs ON jobs.id = job_id AND jobs.state IN ('pending', 'running')`;

const RUNNING_IN_FOLDER = `SELECT rel, job_id ${OPEN} WHERE folder = ? AND jobs.state = 'running'`;

const OPEN_OF_BATCH = `SELECT job_id ${OPEN} WHERE trial.batch = ?`;

// A trial may have been started under another name than the batch was then given.
const HOLDING = `
  SELECT job_id AS value ${OPEN} WHERE trial.batch = :batch
    OR (jobs.state = 'running' AND folder = (SELECT spec ->> 'folder' FROM batches WHERE batches.name = :batch))`;

const FORGET_ADOPTED = `
  DELETE FROM batch_trials WHERE EXISTS (
    SELECT 1 FROM batch_files WHERE batch_id = ? AND rel = batch_trials.rel AND job_id = batch_trials.job_id)`;

const OF_BATCH = 'SELECT job_id FROM batch_trials WHERE batch = ?';

const BATCH_OF_TRIAL = `
  SELECT name FROM batch_trials JOIN batches ON name = batch AND state <> 'trial' WHERE job_id = ?`;

/** An earlier trial of the batch that still waits for the same file is cancelled. */
export function recordTrial(
  context: QueueContext,
  jobId: number,
  { name, spec }: Pick<BatchRow, 'name' | 'spec'>,
  rel: string,
): void {
  const { catalog } = context;
  for (const earlier of catalog.sql<number>(`${OPEN_OF_BATCH} AND rel = ?`).pluck().all(name, rel))
    markReplaced(context, earlier, `The ${itemNoun(spec)} has a newer trial`);
  const insert = 'INSERT INTO batch_trials (job_id, batch, folder, rel) VALUES (?, ?, ?, ?)';
  catalog.sql(insert).run(jobId, name, spec.folder, rel);
  catalog.mark('batches');
}

/** The job of a trial that must end before the batch starts a file, or null. */
export function findHoldingTrial({ catalog }: QueueContext, batch: string): number | null {
  return catalog.number(HOLDING, { batch });
}

/** The files of a folder that a trial is running on, with their jobs. */
export function findTriedFiles({ catalog }: QueueContext, folder: string): Map<string, number> {
  return new Map(catalog.sql<[string, number]>(RUNNING_IN_FOLDER).raw().all(folder));
}

/** The jobs of a batch's trials that have not ended. */
export function listOpenTrials({ catalog }: QueueContext, batch: string): number[] {
  return catalog.sql<number>(OPEN_OF_BATCH).pluck().all(batch);
}

/**
 * Call when a batch is saved. A new batch has kept the trials of its own command as its jobs. Of the others, those that
 * wait are cancelled, and those that run hold the batch.
 */
export function supersedeTrials(context: QueueContext, { id, name }: BatchRow): void {
  const { catalog } = context;
  catalog.sql(FORGET_ADOPTED).run(id);
  for (const jobId of catalog.sql<number>(OF_BATCH).pluck().all(name))
    markReplaced(context, jobId, 'Its batch was saved before the trial ran');
}

export function refuseTrialRetry({ catalog }: QueueContext, jobId: number): RetryPlan | undefined {
  const batch = catalog.sql<string>(BATCH_OF_TRIAL).pluck().get(jobId);
  if (batch === undefined) return undefined;
  const message = `Job ${jobId} was a trial of unsaved settings of batch "${batch}".`;
  return { type: 'refuse', message, hint: 'Start another trial, or save the settings.' };
}
