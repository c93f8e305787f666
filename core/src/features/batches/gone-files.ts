import type { JobState } from '../../contract/index.ts';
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
  ORDER BY finished_at, rel LIMIT ${PER_TRANSACTION}`;

const IS_UNCHANGED = `
  SELECT 1 AS value FROM batch_files JOIN batches ON id = batch_id
  WHERE id = :id AND rel = :rel AND job_id = :jobId AND finished_at = :finishedAt AND spec ->> 'folder' = :folder`;

/** Forgets those of the files that no longer exist. Returns false, and forgets none, if the whole folder is missing. */
export async function forgetIfGone(
  context: QueueContext,
  batch: BatchRow,
  files: EndedFile[],
): Promise<boolean> {
  const { catalog } = context;
  const { id, spec } = batch;
  const isGone = await Promise.all(
    files.map(({ rel }) => lstatPath(pathOf(spec, rel), BRIEFLY).then(() => false, isAbsence)),
  );
  const gone = files.filter((_, index) => isGone[index]);
  if (gone.length === 0) return catalog.db.open;
  if (!(await checkFolder(context, batch))) return false;
  catalog.transact(() => {
    for (const file of gone) {
      if (catalog.number(IS_UNCHANGED, { ...file, id, folder: spec.folder }))
        forgetFile(context, id, file.rel, 'The file no longer exists');
    }
  });
  return true;
}

/** Takes the failed and cancelled files that no longer exist out of the batch. A done file stays: it may have moved. */
export async function forgetGoneFiles(context: QueueContext, batch: BatchRow): Promise<void> {
  const next = context.catalog.sql<EndedFile>(NEXT_FILES);
  for (const state of ['failed', 'cancelled'] satisfies JobState[]) {
    for (let last: Partial<EndedFile> | undefined = { finishedAt: -1, rel: '' }; last;) {
      const files: EndedFile[] = next.all({ ...last, id: batch.id, state });
      if (!(await forgetIfGone(context, batch, files))) return;
      last = files.at(PER_TRANSACTION - 1);
    }
  }
}
