import { isDeepStrictEqual } from 'node:util';
import {
  changesJobs,
  isList,
  listBatchChanges,
  mergeBatchEdit,
  type BatchSaved,
  type BatchSpec,
} from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import { setJobBatch } from '../../queue/store/job-actions.ts';
import { markAllReplaced } from '../../queue/store/replaced.ts';
import { folderPath } from '../../readers/paths.ts';
import { setCommand } from './commands.ts';
import { dropUnmatched, haveSamePatterns } from './drop-unmatched.ts';
import { checkFolder, isFolderMissing } from './folder-presence.ts';
import { forgetGoneFiles } from './gone-files.ts';
import { requireLines } from './list-reading.ts';
import { withList, type ListInput } from './lists/receive.ts';
import { chooseListsToRead, type ReceivedList } from './lists/store.ts';
import { dropUnfitLines } from './list-edits.ts';
import { adoptTrialResults, followMovedFolder } from './made-results.ts';
import { createMatcher } from './matcher.ts';
import { requireDoneFiles, requireWaitingFiles, withFolder } from './moved-folder.ts';
import { whileHoldingPass } from './pass-holds.ts';
import { findOpenPass } from './pass-reader.ts';
import { ensurePass } from './passes.ts';
import { redoEarlierFiles } from './redo.ts';
import { differInResults, dropRefusedUndone } from './refusals.ts';
import { identifyBatch, requireReadable, resolveBatch, type ResolvedBatch } from './resolve-batch.ts';
import {
  addFolder,
  NOTIFY_ON_END,
  requireBatch,
  selectBatches,
  setBatchState,
  type BatchRow,
} from './store.ts';
import { supersedeTrials } from './unsaved-trials.ts';
import { updateWaitingJobs } from './waiting-jobs.ts';

/** What saving a batch did. */
export type Saved = Pick<BatchSaved, 'name' | 'changes' | 'updated' | 'redone'>;

const UPSERT = `
  INSERT INTO batches (id, name, identity, spec, state, pass_began_at, created_at)
  VALUES (:id, :name, :identity, :spec, 'trial', :now, :now)
  ON CONFLICT (id) DO UPDATE SET name = :name, identity = :identity, spec = :spec RETURNING id AS value`;

/** Stores a batch, inside the caller's transaction. A new batch is a trial until a pass begins. */
export function storeBatch(
  context: QueueContext,
  { name, identity, spec, existing }: ResolvedBatch,
): BatchRow {
  const { catalog } = context;
  const columns = {
    name,
    identity,
    spec: JSON.stringify(spec),
    id: existing?.id ?? null,
    now: context.now(),
  };
  catalog.sql(`DELETE FROM batches WHERE state = 'trial' AND id IS NOT :id`).run(columns);
  const id = catalog.number(UPSERT, columns) ?? 0;
  setCommand(context, id, spec);
  if (!existing || existing.state === 'trial') {
    const tried = catalog.sql<number>('SELECT job_id FROM batch_files WHERE batch_id = ?').pluck().all(id);
    for (const jobId of tried) setJobBatch(context, jobId, name);
  }
  if (existing && !isDeepStrictEqual(existing.spec.excludes, spec.excludes))
    catalog.sql('UPDATE batches SET suspects = 0 WHERE id = ?').run(id);
  if (existing?.spec.folder !== spec.folder)
    catalog.sql('UPDATE batches SET folder_missing_at = NULL, targets_pass = NULL WHERE id = ?').run(id);
  const [row] = selectBatches(context, 'id = ?', id);
  if (!row) throw new Error(`Batch "${name}" was not stored.`);
  return row;
}

/**
 * Starts another scan of the batch's folder, inside the caller's transaction. A watched batch has a pass only once a
 * file gets a job.
 */
export function beginScan(
  context: QueueContext,
  batch: BatchRow,
  announce: keyof typeof NOTIFY_ON_END,
  list?: ReceivedList,
): void {
  const { catalog } = context;
  const { id } = batch;
  if (!batch.spec.watch || findOpenPass(context, id)?.stopped) ensurePass(context, batch, 'scan');
  catalog
    .sql(
      'UPDATE batches SET pass = pass + 1, pass_began_at = ?, taken = 0, moved = 0, announce = max(announce, ?) WHERE id = ?',
    )
    .run(context.now(), NOTIFY_ON_END[announce], id);
  if (isList(batch.spec)) chooseListsToRead(context, batch, list);
  catalog.sql('DELETE FROM batch_folders WHERE batch_id = ?').run(id);
  addFolder(context, id, '');
  setBatchState(context, id, 'active');
}

/** Stores a batch, and passes the change on to its waiting jobs, inside the caller's transaction. */
export function saveBatch(context: QueueContext, resolved: ResolvedBatch): Saved & { row: BatchRow } {
  const known = resolved.existing?.state === 'trial' ? undefined : resolved.existing;
  const row = storeBatch(context, resolved);
  supersedeTrials(context, row);
  const saved = { row, name: row.name, changes: [], updated: 0, redone: 0 };
  if (!known) {
    adoptTrialResults(context, row.id, row.spec.folder);
    const tried = context.catalog.sql<number>('SELECT job_id FROM batch_files WHERE batch_id = ?').pluck();
    markAllReplaced(context, row.name, tried.all(row.id), 'A new batch has taken the name of its batch');
    return saved;
  }
  if (known.spec.folder !== row.spec.folder)
    followMovedFolder(context, row.id, known.spec.folder, row.spec.folder);
  const changes = listBatchChanges(known.spec, row.spec);
  // Its user has made it their own, and no file may overwrite that unasked.
  if (changes.length > 0) context.catalog.sql('UPDATE batches SET taken_out = 0 WHERE id = ?').run(row.id);
  const altersJobs = changes.some(changesJobs) || known.spec.job.path !== row.spec.job.path;
  if (altersJobs) dropUnfitLines(context, row);
  return { ...saved, changes, updated: altersJobs ? updateWaitingJobs(context, row) : 0 };
}

interface PassOptions extends ListInput {
  dataFolder: string;
  /** This pass takes every file. */
  again?: boolean | undefined;
  /** The files that were done with an earlier command are done again. */
  redo?: boolean | undefined;
}

/** `resolve` is called again after each wait, since another client may have changed the batch meanwhile. */
async function saveAndScan(
  context: QueueContext,
  resolve: () => ResolvedBatch,
  { dataFolder, again, redo }: PassOptions,
  list: ReceivedList | undefined,
): Promise<Saved> {
  const { catalog } = context;
  const { existing, spec: wanted } = resolve();
  if (existing && !haveSamePatterns(existing.spec, wanted)) {
    if (existing.state !== 'trial') catalog.transact(() => setBatchState(context, existing.id, 'paused'));
    await dropUnmatched(context, existing.id, createMatcher(wanted, dataFolder));
  }
  if (existing && existing.state !== 'trial' && differInResults(existing.spec, wanted)) {
    catalog.transact(() => setBatchState(context, existing.id, 'paused'));
    await dropRefusedUndone(context, { ...existing, spec: wanted }, dataFolder);
  }
  if (existing?.spec.folder === wanted.folder) await forgetGoneFiles(context, existing);
  const { row, ...saved } = catalog.transact(() => {
    const stored = saveBatch(context, resolve());
    const { id, spec } = stored.row;
    beginScan(context, stored.row, spec.watch ? 'never' : 'always', list);
    if (again) catalog.sql('UPDATE batches SET again_pass = pass WHERE id = ?').run(id);
    return stored;
  });
  if (row.folderMissingAt !== null) await checkFolder(context, row);
  return redo ? { ...saved, redone: await redoEarlierFiles(context, row.name, dataFolder) } : saved;
}

/** The files that an edit drops, scans and redoes all belong to one pass. */
function saveAndBeginPass(
  context: QueueContext,
  resolve: () => ResolvedBatch,
  options: PassOptions,
): Promise<Saved> {
  const resolved = resolve();
  requireLines(resolved, options);
  return withList(context, resolved.spec, options, (list) => {
    const { existing } = resolve();
    const save = (): Promise<Saved> => saveAndScan(context, resolve, options, list);
    return existing ? whileHoldingPass(context, existing.id, save) : save();
  });
}

/** For an existing batch, `again` applies to one pass only, or its schedule would redo every file each night. */
export function specToStore({ existing, spec }: ResolvedBatch): BatchSpec {
  return existing && existing.state !== 'trial'
    ? { ...spec, again: existing.spec.again && spec.again }
    : spec;
}

/** Creates or updates a batch, and begins a pass. */
export async function startBatch(
  context: QueueContext,
  given: BatchSpec,
  options: Omit<PassOptions, 'again'>,
): Promise<Saved> {
  await resolveBatch(context, given);
  const resolve = (): ResolvedBatch => {
    const resolved = identifyBatch(context, given);
    return { ...resolved, spec: specToStore(resolved) };
  };
  return saveAndBeginPass(context, resolve, { ...options, again: given.again });
}

export interface BatchEdit {
  name: string;
  opened: BatchSpec;
  edited: BatchSpec;
}

/** The batch as an edit would leave it. It does not look for the folder. */
export function resolveEdit(context: QueueContext, { name, opened, edited }: BatchEdit): ResolvedBatch {
  const stored = requireBatch(context, name).spec;
  const merged = mergeBatchEdit(stored, opened, { ...edited, folder: folderPath(edited.folder) });
  // A list's folder is only where its jobs run.
  if (merged.folder === stored.folder || isList(stored)) return identifyBatch(context, { ...merged, name });
  return identifyBatch(context, { ...withFolder({ ...merged, folder: stored.folder }, merged.folder), name });
}

/** Saves only the settings that were edited, and begins a pass. */
export async function editBatch(
  context: QueueContext,
  edit: BatchEdit,
  options: Omit<PassOptions, 'again'>,
): Promise<Saved> {
  if (folderPath(edit.edited.folder) !== edit.opened.folder) await requireReadable(edit.edited.folder);
  return saveAndBeginPass(context, () => resolveEdit(context, edit), options);
}

/** Points a batch at the new place of its folder. Its done files stay done, and a paused batch stays paused. */
export async function moveBatch(context: QueueContext, name: string, given: string): Promise<Saved> {
  const batch = requireBatch(context, name);
  const folder = await requireReadable(given);
  if (!isList(batch.spec)) {
    await requireWaitingFiles(context, batch, folder);
    await requireDoneFiles(context, batch, folder);
  }
  const takesPathsAlong = isList(batch.spec) && (await isFolderMissing(context, batch));
  return context.catalog.transact(() => {
    const { spec } = requireBatch(context, name);
    const edit = {
      name,
      opened: spec,
      edited: takesPathsAlong ? withFolder(spec, folder) : { ...spec, folder },
    };
    const { row, ...saved } = saveBatch(context, resolveEdit(context, edit));
    if (row.state !== 'cancelled' && (row.scanning || spec.watch)) {
      // A watch lasts until the next scan is asked for, and is on the old folder.
      if (spec.watch && row.state === 'active') beginScan(context, row, 'never');
      else addFolder(context, row.id, '');
    }
    context.catalog.mark('batches');
    return saved;
  });
}
