import { isList, type JobState } from '../../contract/index.ts';
import { BRIEFLY, lstatPath } from '../../platform/user-files/user-files.ts';
import type { QueueContext } from '../../queue/context.ts';
import { forgetFile } from './file-records.ts';
import { checkFolder, isAbsence } from './folder-presence.ts';
import { pathOf } from './matcher.ts';
import type { BatchRow } from './store.ts';

const PER_TRANSACTION = 200;

export interface EndedFile {
  rel: string;
  jobId: number;
  finishedAt: number;
}

const NEXT_FILES = `
  SELECT rel, job_id AS jobId, finished_at AS finishedAt FROM batch_files INDEXED BY batch_files_by_state
  WHERE batch_id = :id AND state <> 'pending' AND state = :state AND (finished_at, rel) > (:finishedAt, :rel)
    AND (NOT :outlivedRun OR EXISTS (
      SELECT 1 FROM jobs JOIN runs ON runs.id = run_id WHERE jobs.id = batch_files.job_id AND runs.stamp IS NOT NULL))
  ORDER BY finished_at, rel LIMIT ${PER_TRANSACTION}`;

const IS_UNCHANGED = `
  SELECT 1 AS value FROM batch_files JOIN batches ON id = batch_id
  WHERE id = :id AND rel = :rel AND job_id = :jobId AND finished_at = :finishedAt AND spec ->> 'folder' = :folder`;

/** Forgets those of the files that no longer exist, and returns how many. If the whole folder is missing, none counts. */
export async function forgetIfGone(
  context: QueueContext,
  batch: BatchRow,
  files: EndedFile[],
): Promise<number> {
  const { catalog } = context;
  const { id, spec } = batch;
  if (isList(spec)) return 0;
  const isGone = await Promise.all(
    files.map(({ rel }) => lstatPath(pathOf(spec, rel), BRIEFLY).then(() => false, isAbsence)),
  );
  const gone = files.filter((_, index) => isGone[index]);
  if (gone.length === 0 || !(await checkFolder(context, batch))) return 0;
  return catalog.transact(() => {
    const unchanged = gone.filter((file) =>
      catalog.number(IS_UNCHANGED, { ...file, id, folder: spec.folder }),
    );
    for (const { rel } of unchanged) forgetFile(context, id, rel, 'The file no longer exists');
    return unchanged.length;
  });
}

async function forgetInState(
  context: QueueContext,
  batch: BatchRow,
  state: Extract<JobState, 'failed' | 'cancelled'>,
  outlivedRun = false,
): Promise<number> {
  const { catalog } = context;
  const filter = { id: batch.id, state, outlivedRun: Number(outlivedRun) };
  let forgotten = 0;
  let last: Partial<EndedFile> | undefined = { finishedAt: -1, rel: '' };
  while (last && batch[state] > 0 && !isList(batch.spec) && catalog.db.open) {
    const files: EndedFile[] = catalog.sql<EndedFile>(NEXT_FILES).all({ ...last, ...filter });
    forgotten += await forgetIfGone(context, batch, files);
    last = files.at(PER_TRANSACTION - 1);
  }
  return forgotten;
}

/** For a retry. Returns how many failed files no longer exist. */
export function forgetGoneFailures(context: QueueContext, batch: BatchRow): Promise<number> {
  return forgetInState(context, batch, 'failed');
}

/** For a pass, which finds a file that was only renamed. A done file stays, so that a move of it is recognised. */
export async function forgetGoneFiles(context: QueueContext, batch: BatchRow): Promise<void> {
  await forgetInState(context, batch, 'failed');
  await forgetInState(context, batch, 'cancelled');
}

/**
 * For a check that nobody asked for. A file that was gone when its run ended stays failed, since its command may have
 * destroyed it. One that never ran stays cancelled, since it may only have been renamed, unless a watch would take that.
 */
export async function forgetDeletedFiles(context: QueueContext, batch: BatchRow): Promise<void> {
  await forgetInState(context, batch, 'failed', true);
  if (batch.spec.watch && batch.state === 'active') await forgetInState(context, batch, 'cancelled');
}
