// The batches of a config file. It is applied in one transaction, so all that must wait is done before or after that.
import { isDeepStrictEqual } from 'node:util';
import { isList, mergeBatchEdit, withoutUndefined, type BatchSpec } from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import { dropFiles, haveSamePatterns, listUnmatched } from './drop-unmatched.ts';
import { keepEarlierPlaceholders } from './earlier-placeholders.ts';
import { createMatcher } from './matcher.ts';
import { requireDoneFiles, requireWaitingFiles } from './moved-folder.ts';
import { findOpenPass } from './pass-reader.ts';
import { reviewPass } from './passes.ts';
import { differInResults } from './refusals.ts';
import { identifyBatch, type ResolvedBatch } from './resolve-batch.ts';
import { beginScan, saveBatch } from './start-batch.ts';
import { findBatch, requireBatch, setBatchState, type BatchRow } from './store.ts';

/**
 * Refuses another folder as a move would, and returns the undone files that the new patterns exclude. That is null if
 * the patterns stay, and so do the results.
 */
export async function prepareDeclaration(
  context: QueueContext,
  name: string,
  spec: BatchSpec,
  dataFolder: string,
): Promise<string[] | null> {
  const stored = findBatch(context, name);
  if (!stored || isList(stored.spec) || isList(spec)) return null;
  if (stored.spec.folder !== spec.folder) {
    await requireWaitingFiles(context, stored, spec.folder);
    await requireDoneFiles(context, stored, spec.folder);
  }
  if (haveSamePatterns(stored.spec, spec)) return differInResults(stored.spec, spec) ? [] : null;
  return listUnmatched(context, stored.id, createMatcher(spec, dataFolder));
}

/** Checks the spec. A setting that the stored batch only spells another way stays, or its command would count as new. */
export function resolveDeclaration(context: QueueContext, name: string, spec: BatchSpec): ResolvedBatch {
  const resolved = identifyBatch(context, { ...spec, name });
  const stored = findBatch(context, name)?.spec;
  if (!stored) return resolved;
  const merged = keepEarlierPlaceholders(mergeBatchEdit(stored, stored, resolved.spec), stored);
  return { ...resolved, spec: { ...merged, job: withoutUndefined({ ...merged.job, path: spec.job.path }) } };
}

/**
 * Adds or updates a batch, inside the caller's transaction, and returns how many waiting jobs took a change. The folder
 * is scanned only if the batch watches it, or was being scanned. A paused or cancelled batch stays so.
 */
export function declareBatch(
  context: QueueContext,
  source: string | null,
  resolved: ResolvedBatch,
  unmatched: string[],
): number {
  const { catalog } = context;
  const before = findBatch(context, resolved.name);
  if (before?.source === source && !before.takenOut && isDeepStrictEqual(before.spec, resolved.spec))
    return 0;
  if (before) dropFiles(context, before.id, unmatched);
  const { row, updated, changes } = saveBatch(context, resolved);
  catalog.sql('UPDATE batches SET source = ?, taken_out = 0 WHERE id = ?').run(source, row.id);
  catalog.mark('batches');

  if (!before) setBatchState(context, row.id, 'active');
  else if (changes.length === 0) return 0;
  if (before?.spec.watch && !row.spec.watch) stopWatching(context, row);
  if (before?.state !== 'cancelled' && (row.spec.watch || requireBatch(context, row.name).scanning)) {
    beginScan(context, row, 'never');
    if (before?.state === 'paused') setBatchState(context, row.id, 'paused', before.warning);
  }
  return updated;
}

function stopWatching(context: QueueContext, { id }: BatchRow): void {
  const { catalog } = context;
  // A scan that a job has asked for goes on, or its pass would succeed without the rest of the folder.
  if (findOpenPass(context, id)?.cause !== 'scan')
    catalog.sql('DELETE FROM batch_folders WHERE batch_id = ?').run(id);
  catalog.sql(`DELETE FROM batch_problems WHERE batch_id = ? AND code = 'awaited'`).run(id);
  reviewPass(context, id);
}

const TAKE_OUT = `
  UPDATE batches SET source = NULL, taken_out = 1, spec = json_remove(spec, '$.watch') WHERE id = ?`;

/** The batch stops watching, and keeps its files. Returns how many of its jobs stay to be run. */
export function takeOutBatch(context: QueueContext, batch: BatchRow): number {
  context.catalog.sql(TAKE_OUT).run(batch.id);
  if (batch.spec.watch) stopWatching(context, batch);
  context.catalog.mark('batches');
  return batch.pending;
}
