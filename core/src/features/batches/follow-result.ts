import type { QueueContext } from '../../queue/context.ts';
import { updateDefinition } from '../../queue/store/redefine.ts';
import { findResultPath, type ResultFields } from '../../tasks/staging/result-path.ts';
import { shareResult } from './copies.ts';
import { findFile } from './file-jobs.ts';
import { recordMade } from './made-results.ts';
import { selectBatches } from './store.ts';

const MAKER = `
  SELECT payload, coalesce(trial.batch, jobs.batch) AS name, trial.folder
  FROM jobs LEFT JOIN batch_trials AS trial ON job_id = jobs.id
  WHERE jobs.id = ? AND coalesce(trial.batch, jobs.batch) IS NOT NULL`;

/** Call when a run has put its result in place. */
export function followResult(
  context: QueueContext,
  { jobId, stamp }: { jobId: number; stamp: string },
): void {
  const job = context.catalog.sql<{ payload: string; name: string; folder: string | null }>(MAKER).get(jobId);
  if (!job) return;
  const payload = JSON.parse(job.payload) as ResultFields;
  const [path, rel] = [findResultPath(payload), payload.file?.rel ?? payload.line];
  // A file that is edited in place stays an input, and its own record says that it is done.
  if (path === undefined || rel === undefined || path === payload.file?.path) return;
  const [batch] = selectBatches(context, `name = ? AND state <> 'trial'`, job.name);
  const folder = batch?.spec.folder ?? job.folder;
  if (folder === null) return;
  recordMade(context, { id: batch?.id, folder }, { path, rel, stamp });
  shareResult(context, jobId, { folder, rel }, stamp);

  // The job that waited for a trial has to know the trial's result as the batch's own.
  const waiting = batch && findFile(context, batch.id, rel);
  if (waiting?.state === 'pending' && waiting.jobId !== jobId) updateDefinition(context, waiting.jobId);
}
