import { codeOf, itemNoun } from '../../contract/index.ts';
import { isPresent } from '../../platform/user-files/drives.ts';
import { HungMountError } from '../../platform/user-files/hung-mounts.ts';
import { BRIEFLY } from '../../platform/user-files/user-files.ts';
import type { QueueContext } from '../../queue/context.ts';
import { isMountPoint } from '../../tasks/mount-points.ts';
import { batchFolderMissing } from './events.ts';
import { usesFolder } from './file-job-spec.ts';
import { addFolder, selectBatches, type BatchRow } from './store.ts';

export const isAbsence = (error: unknown): boolean =>
  codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR';

/** A folder that cannot be read is not missing. A pass lists it among the paths that it left out. */
export async function isFolderMissing(
  { catalog }: QueueContext,
  { spec, folderMissingAt }: BatchRow,
): Promise<boolean> {
  if (!usesFolder(spec)) return false;
  try {
    return !(await isPresent(spec.folder, isMountPoint(catalog, spec.folder), BRIEFLY));
  } catch (error) {
    // A mount that does not answer proves nothing either way.
    return error instanceof HungMountError ? folderMissingAt !== null : isAbsence(error);
  }
}

/** Looks for the batch's folder, stores what it found, and returns whether the folder is there. */
export async function checkFolder(context: QueueContext, known: BatchRow): Promise<boolean> {
  const { catalog } = context;
  const { id, spec } = known;
  const missing = await isFolderMissing(context, known);
  if (!catalog.db.open) return false;
  // The batch may have been moved or removed meanwhile.
  const [batch] = selectBatches(context, `id = ? AND spec ->> 'folder' = ?`, id, spec.folder);
  if (!batch || missing === (batch.folderMissingAt !== null)) return !missing;
  catalog.transact(() => {
    catalog
      .sql('UPDATE batches SET folder_missing_at = ?, missing_dismissed = 0 WHERE id = ?')
      .run(missing ? context.now() : null, id);
    // What a pass read while the folder was going is incomplete, and a watch has seen nothing since.
    if (batch.state !== 'cancelled' && (batch.scanning || (batch.spec.watch && !missing)))
      addFolder(context, id, '');
    if (missing && batch.state === 'active' && batch.pending > 0)
      catalog.emit(batchFolderMissing, {
        name: batch.name,
        folder: spec.folder,
        waiting: batch.pending,
        noun: itemNoun(spec),
      });
    catalog.mark('batches');
  });
  return !missing;
}
