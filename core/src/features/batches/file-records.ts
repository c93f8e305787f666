import type { QueueContext } from '../../queue/context.ts';
import { markReplaced } from '../../queue/store/replaced.ts';
import { reviewPass } from './passes.ts';

/** Marks the file's job, if it has one, as no longer standing for it, and returns it. One that waits is cancelled. */
export function retireJob(
  context: QueueContext,
  batchId: number,
  rel: string,
  reason: string,
): number | null {
  const find = 'SELECT job_id AS value FROM batch_files WHERE batch_id = ? AND rel = ?';
  const jobId = context.catalog.number(find, batchId, rel);
  if (jobId !== null) markReplaced(context, jobId, reason);
  return jobId;
}

/** Takes a file out of the batch and its counts, inside the caller's transaction. */
export function forgetFile(context: QueueContext, batchId: number, rel: string, reason: string): void {
  retireJob(context, batchId, rel, reason);
  context.catalog.sql('DELETE FROM batch_files WHERE batch_id = ? AND rel = ?').run(batchId, rel);
  reviewPass(context, batchId);
  context.catalog.mark('batches');
}
