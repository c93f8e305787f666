import { accessSync, constants } from 'node:fs';
import { basename } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { codeOf, LullError, type BatchSpec } from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import { DEFAULT_QUEUE } from '../../queue/queue-row.ts';
import { setJobBatch } from '../../queue/store/job-actions.ts';
import { checkName, requireQueue } from '../../queue/store/queues.ts';
import { resolveFolder } from '../../readers/paths.ts';
import { prepareJob } from '../../tasks/prepare-job.ts';
import { createMatcher } from './matcher.ts';
import { dropUnmatched } from './drop-unmatched.ts';
import { addFolder, NOTIFY_ON_END, findBatch, selectBatches, setBatchState, type BatchRow } from './store.ts';

export interface ResolvedBatch {
  name: string;
  identity: string;
  spec: BatchSpec;
  /** The stored batch or trial that this one continues. */
  existing: BatchRow | undefined;
}

function checkSpec(context: QueueContext, given: BatchSpec): BatchSpec {
  const folder = resolveFolder(given.folder);
  try {
    accessSync(folder, constants.R_OK | constants.X_OK);
  } catch (error) {
    const cause = codeOf(error) === 'ENOENT' ? 'does not exist' : 'cannot be read';
    throw new LullError(
      'invalid',
      `The folder ${folder} ${cause}.`,
      'Check its path, and that its drive is connected.',
    );
  }
  if (given.job.command === undefined)
    throw new LullError('invalid', 'A batch runs a command on each file.', 'Give one, such as: sha256sum {}');
  const outside = given.globs?.find((glob) => /^(!|\.\.\/)/.test(glob));
  if (outside)
    throw new LullError(
      'invalid',
      `The pattern "${outside}" cannot match within the folder.`,
      'To leave files out, give it as a pattern to exclude.',
    );
  if (given.name !== undefined) checkName('batch', given.name);
  prepareJob({ ...given.job, cwd: given.job.cwd ?? folder });
  requireQueue(context, given.job.queue ?? DEFAULT_QUEUE);
  return { ...given, folder };
}

function unusedName(context: QueueContext, folder: string): string {
  const base =
    basename(folder)
      .replace(/\p{Cc}/gu, ' ')
      .replace(/^[\s-]+/, '')
      .slice(0, 50)
      .toWellFormed()
      .trim() || 'batch';
  let name = base;
  for (let number = 2; findBatch(context, name); number += 1) name = `${base}-${number}`;
  return name;
}

/** Checks a spec and finds its stored batch: by name, or else by folder, globs and command. */
export function resolveBatch(context: QueueContext, given: BatchSpec): ResolvedBatch {
  const spec = checkSpec(context, given);
  const identity = JSON.stringify([spec.folder, [...new Set(spec.globs)].sort(), spec.job.command]);
  const known =
    spec.name === undefined
      ? selectBatches(context, `identity = ? AND state <> 'trial' ORDER BY id DESC`, identity)[0]
      : findBatch(context, spec.name);
  if (known && known.spec.folder !== spec.folder) {
    throw new LullError(
      'conflict',
      `Batch "${known.name}" already exists for another folder, ${known.spec.folder}.`,
      'Pick another name, or remove that batch.',
    );
  }
  const existing = known ?? selectBatches(context, `identity = ? AND state = 'trial'`, identity)[0];
  return { name: known?.name ?? spec.name ?? unusedName(context, spec.folder), identity, spec, existing };
}

const UPSERT = `
  INSERT INTO batches (id, name, identity, spec, state, pass_began_at, created_at)
  VALUES (:id, :name, :identity, :spec, 'trial', :now, :now)
  ON CONFLICT (id) DO UPDATE SET name = :name, identity = :identity, spec = :spec`;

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
  catalog.sql(UPSERT).run(columns);
  if (existing && existing.name !== name) {
    const jobIds = catalog.sql<number>('SELECT job_id FROM batch_files WHERE batch_id = ?').pluck();
    for (const jobId of jobIds.all(existing.id)) setJobBatch(context, jobId, name);
  }
  if (existing && !isDeepStrictEqual(existing.spec.excludes, spec.excludes))
    catalog.sql('UPDATE batches SET suspects = 0 WHERE id = :id').run(columns);
  const [row] = selectBatches(context, 'name = ?', name);
  if (!row) throw new Error(`Batch "${name}" was not stored.`);
  return row;
}

/** Starts another scan of the batch's folder, inside the caller's transaction. */
export function beginPass(context: QueueContext, id: number, announce: keyof typeof NOTIFY_ON_END): void {
  const { catalog } = context;
  catalog
    .sql(
      'UPDATE batches SET pass = pass + 1, pass_began_at = ?, taken = 0, announce = max(announce, ?) WHERE id = ?',
    )
    .run(context.now(), NOTIFY_ON_END[announce], id);
  catalog.sql('DELETE FROM batch_folders WHERE batch_id = ?').run(id);
  addFolder(context, id, '');
  setBatchState(context, id, 'active');
}

/** Creates or updates a batch, begins a pass, and returns its name. */
export async function startBatch(
  context: QueueContext,
  given: BatchSpec,
  dataFolder: string,
): Promise<string> {
  const { catalog } = context;
  const { existing, spec: wanted } = resolveBatch(context, given);
  const known = existing?.state === 'trial' ? undefined : existing;
  const patternsOf = ({ globs, excludes, hidden }: BatchSpec): string =>
    JSON.stringify([globs, excludes, hidden]);
  if (known && patternsOf(known.spec) !== patternsOf(wanted)) {
    catalog.transact(() => setBatchState(context, known.id, 'paused'));
    await dropUnmatched(context, known.id, createMatcher(wanted, dataFolder));
  }
  return catalog.transact(() => {
    // For an existing batch, `again` applies to this pass only, or its schedule would redo every file each night.
    const again = known ? known.spec.again && given.again : given.again;
    const { id, name, spec } = storeBatch(context, resolveBatch(context, { ...given, again }));
    beginPass(context, id, spec.watch ? 'never' : 'always');
    if (given.again) catalog.sql('UPDATE batches SET again_pass = pass WHERE id = ?').run(id);
    return name;
  });
}
