// A copy of a file's job is no job of its batch, but it works on that file. It is listed among the trials, so the batch
// waits while it runs. Its gate makes it wait for whatever else has the file.
import { tryOr, type CommandPayload } from '../../contract/index.ts';
import type { QueueContext, Wait } from '../../queue/context.ts';
import { addToGate, readDefinition } from '../../queue/store/edit-job.ts';
import { waitForTurn } from '../../queue/store/gates.ts';
import { readPayload, requireJob } from '../../queue/store/job-reader.ts';
import { updateDefinition, writeDefinition } from '../../queue/store/redefine.ts';
import { findFile } from './file-jobs.ts';
import { findMade } from './made-results.ts';
import { findBatch, selectBatches, type BatchRow } from './store.ts';

/** No batch has this name, so saving a batch cancels no copy, and a copy that waits holds none up. */
const NO_BATCH = '';

interface Item {
  folder: string;
  rel: string;
}

const TRIAL = 'SELECT batch, folder, rel FROM batch_trials WHERE job_id = ?';

const findTrial = ({ catalog }: QueueContext, jobId: number): (Item & { batch: string }) | undefined =>
  catalog.sql<Item & { batch: string }>(TRIAL).get(jobId);

/** The batch whose unsaved settings this job tries. */
export const findTriedBatch = (context: QueueContext, jobId: number): string | undefined =>
  findTrial(context, jobId)?.batch || undefined;

function findItem(context: QueueContext, jobId: number): Item | undefined {
  const { batch } = requireJob(context, jobId);
  if (batch === null) return findTrial(context, jobId);
  const { file, line, cwd }: Partial<CommandPayload> = tryOr(
    () => JSON.parse(readPayload(context, jobId)) as CommandPayload,
    {},
  );
  const rel = file?.rel ?? line;
  if (rel === undefined) return undefined;
  // A batch that has been removed can be started on the same folder again.
  const folder = findBatch(context, batch)?.spec.folder ?? file?.path.slice(0, -rel.length - 1) ?? cwd ?? '';
  return { folder, rel };
}

const listBatchesOn = (context: QueueContext, folder: string): BatchRow[] =>
  selectBatches(context, `spec ->> 'folder' = ?`, folder);

/** Lets a copy replace these results. One that has no such list may replace any file already. */
function allowReplacing(context: QueueContext, copyId: number, stamps: string[]): void {
  const job = readDefinition(context, copyId);
  const payload = JSON.parse(job.payload) as Pick<CommandPayload, 'replaces'>;
  if (!payload.replaces || stamps.length === 0) return;
  const replaces = [...new Set([...payload.replaces, ...stamps])];
  writeDefinition(context, copyId, { ...job, payload: JSON.stringify({ ...payload, replaces }) }, true);
}

const COPIES = `SELECT job_id FROM batch_trials WHERE batch = '${NO_BATCH}' AND folder = :folder AND rel = :rel`;

/** Call when a job has made a file's result, which the file's job and its copies may each replace in turn. */
export function shareResult(context: QueueContext, jobId: number, item: Item, stamp: string): void {
  const copies = context.catalog.sql<number>(COPIES).pluck().all(item);
  for (const id of copies) allowReplacing(context, id, [stamp]);
  if (!copies.includes(jobId)) return;
  for (const batch of listBatchesOn(context, item.folder)) {
    const own = findFile(context, batch.id, item.rel);
    if (own?.state === 'pending') updateDefinition(context, own.jobId);
  }
}

/** Call in the transaction that adds a copy of any job. */
export function keepCopyApart(context: QueueContext, originalId: number, copyId: number): void {
  const item = findItem(context, originalId);
  if (!item) return;
  const insert = 'INSERT OR REPLACE INTO batch_trials (job_id, batch, folder, rel) VALUES (?, ?, ?, ?)';
  context.catalog.sql(insert).run(copyId, NO_BATCH, item.folder, item.rel);
  addToGate(context, copyId, { copy: copyId });
  const made = listBatchesOn(context, item.folder).flatMap((batch) =>
    findMade(context, batch, 'rel', item.rel),
  );
  allowReplacing(
    context,
    copyId,
    made.map(({ stamp }) => stamp),
  );
}

// It also waits for jobs that have not started, or one claim could take both.
const AHEAD = `
  SELECT own.job_id AS value FROM batch_trials AS copy
  CROSS JOIN batches ON spec ->> 'folder' = copy.folder
  CROSS JOIN batch_files AS own ON own.batch_id = batches.id AND own.rel = copy.rel
  WHERE copy.job_id = :id AND own.state IN ('pending', 'running')
  UNION ALL
  SELECT other.job_id FROM batch_trials AS copy
  CROSS JOIN batch_trials AS other ON other.folder = copy.folder AND other.rel = copy.rel AND other.job_id <> :id
  CROSS JOIN jobs ON jobs.id = other.job_id
  WHERE copy.job_id = :id
    AND (jobs.state = 'running' OR (jobs.state = 'pending' AND (other.batch <> '${NO_BATCH}' OR other.job_id < :id)))
  LIMIT 1`;

export function whyCopyWaits({ catalog }: QueueContext, id: number): Wait | undefined {
  const ahead = catalog.number(AHEAD, { id });
  return ahead === null ? undefined : waitForTurn(ahead);
}
