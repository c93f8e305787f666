import { isUnfinished, type BatchSpec, type JobState } from '../../contract/index.ts';
import { stampOf } from '../../platform/file-stamp.ts';
import { HungMountError } from '../../platform/user-files/hung-mounts.ts';
import { BRIEFLY, lstatPath } from '../../platform/user-files/user-files.ts';
import type { QueueContext } from '../../queue/context.ts';
import { findFile } from './file-jobs.ts';
import { forgetFile } from './file-records.ts';
import { isAbsence } from './folder-presence.ts';
import type { FoundFile } from './listing.ts';
import { followMovedFile } from './made-results.ts';
import { pathOf, type Matcher } from './matcher.ts';
import { keepsResult } from './result-paths.ts';

/** Hard links share an inode, and one file can have thousands. */
const MAX_CANDIDATES = 20;

const WITH_STAMP = `
  SELECT rel, state FROM batch_files INDEXED BY batch_files_by_stamp
  WHERE batch_id = :batchId AND stamp = :stamp AND rel <> :rel
  LIMIT ${MAX_CANDIDATES}`;

interface Origin {
  rel: string;
  state: JobState;
}

/** A change to the record at `from`, which had this state and stamp when it was read. */
export interface RecordUpdate {
  from: string;
  state: JobState;
  oldStamp: string;
  /** Where its file is now. With the same path, only the inode is new. Null drops the record: the file starts afresh. */
  to: string | null;
  stamp: string;
}

/** Whether what was done for a file still counts at its new path. */
export function staysDone(spec: BatchSpec, { rel, state }: Origin, to: string): boolean {
  return state === 'succeeded' && !spec.redoMoved && keepsResult(spec, rel, to);
}

const spelling = (rel: string): string => rel.normalize('NFC').toLowerCase();

async function isGone(matcher: Matcher, rel: string, file: FoundFile): Promise<boolean> {
  try {
    const { ino, nlink } = await lstatPath(pathOf(matcher, rel), BRIEFLY);
    // Where names ignore case, as on macOS, the old spelling of a renamed file still finds it.
    return !file.isLink && ino === file.stats.ino && nlink === 1 && spelling(rel) === spelling(file.rel);
  } catch (error) {
    if (error instanceof HungMountError) throw error;
    return isAbsence(error);
  }
}

/** The record of a file with the same inode, size and modification time, whose path is gone. */
export async function findOrigin(
  { catalog }: QueueContext,
  batchId: number,
  matcher: Matcher,
  file: FoundFile,
): Promise<Origin | undefined> {
  // Some file systems have no inode numbers, and size and time alone do not tell files apart.
  if (!file.stats.ino) return undefined;
  const candidates = catalog
    .sql<Origin>(WITH_STAMP)
    .all({ batchId, stamp: stampOf(file.stats), rel: file.rel });
  for (const candidate of candidates) if (await isGone(matcher, candidate.rel, file)) return candidate;
  return undefined;
}

const IS_AS_READ = 'batch_id = :batchId AND rel = :from AND stamp = :oldStamp AND state = :state';

/** Inside the caller's transaction. A record that has changed since it was read is left alone. */
export function updateRecord(context: QueueContext, batchId: number, update: RecordUpdate): void {
  const { catalog } = context;
  const { from, to } = update;
  const parameters = { batchId, ...update };
  if (!catalog.sql(`SELECT 1 FROM batch_files WHERE ${IS_AS_READ}`).get(parameters)) return;
  if (to === null) return forgetFile(context, batchId, from, 'The file was moved');
  if (to !== from) {
    const replaced = findFile(context, batchId, to);
    if (replaced && isUnfinished(replaced.state)) return;
    forgetFile(context, batchId, to, 'Another file was moved to its path');
    followMovedFile(context, batchId, from, to);
  }
  catalog.sql(`UPDATE batch_files SET rel = :to, stamp = :stamp WHERE ${IS_AS_READ}`).run(parameters);
}
