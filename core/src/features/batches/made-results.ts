import { join, sep } from 'node:path';
import type { BatchSpec } from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';

/** A batch, which has no id until it is saved. The results of the trials on its folder count as its own. */
export interface Maker {
  id: number | undefined;
  spec: BatchSpec;
}

export interface MadeResult {
  path: string;
  rel: string;
  stamp: string;
}

const UNSAVED = 0;

const INDEXES = {
  path: '',
  rel: 'INDEXED BY batch_results_by_rel',
  stamp: 'INDEXED BY batch_results_by_stamp',
};

/** The results that a batch has made with this path, of this file, or with this stamp. */
export function findMade(
  { catalog }: QueueContext,
  { id = UNSAVED, spec: { folder } }: Maker,
  column: keyof MadeResult,
  value: string,
): MadeResult[] {
  const select = `
    SELECT path, rel, stamp FROM batch_results ${INDEXES[column]}
    WHERE batch_id IN (:id, ${UNSAVED}) AND ${column} = :value AND coalesce(trial_folder, :folder) = :folder
    ORDER BY batch_id DESC LIMIT 100`;
  return catalog.sql<MadeResult>(select).all({ id, folder, value });
}

const RECORD = `
  INSERT OR REPLACE INTO batch_results (batch_id, path, rel, stamp, trial_folder)
  VALUES (:id, :path, :rel, :stamp, iif(:id = ${UNSAVED}, :folder, NULL))`;

/** Inside the caller's transaction. */
export function recordMade(
  { catalog }: QueueContext,
  { id = UNSAVED, folder }: { id: number | undefined; folder: string },
  made: MadeResult,
): void {
  catalog.sql(RECORD).run({ ...made, id, folder });
}

const ADOPT = `
  UPDATE OR REPLACE batch_results SET batch_id = ?, trial_folder = NULL WHERE batch_id = ${UNSAVED} AND trial_folder = ?`;

/** For a new batch, inside the caller's transaction. */
export function adoptTrialResults({ catalog }: QueueContext, batchId: number, folder: string): void {
  catalog.sql(ADOPT).run(batchId, folder);
}

const FOLLOW_FOLDER = `
  UPDATE OR REPLACE batch_results SET path = :to || substr(path, length(:from) + 1)
  WHERE batch_id = :batchId AND substr(path, 1, length(:from)) = :from`;

/** The results inside a batch's folder have moved with it. */
export function followMovedFolder(
  { catalog }: QueueContext,
  batchId: number,
  from: string,
  to: string,
): void {
  catalog.sql(FOLLOW_FOLDER).run({ batchId, from: from + sep, to: to + sep });
}

export function followMovedFile({ catalog }: QueueContext, batchId: number, from: string, to: string): void {
  const update =
    'UPDATE batch_results INDEXED BY batch_results_by_rel SET rel = ? WHERE batch_id = ? AND rel = ?';
  catalog.sql(update).run(to, batchId, from);
}

/** Forgets up to `most` of a batch's results, inside the caller's transaction, and returns whether more may be left. */
export function forgetSomeMade({ catalog }: QueueContext, id: number, most: number): boolean {
  const remove = `
    DELETE FROM batch_results WHERE batch_id = :id
    AND path IN (SELECT path FROM batch_results WHERE batch_id = :id LIMIT ${most})`;
  return catalog.sql(remove).run({ id }).changes === most;
}

/** The fields of a file's payload that keep its run from replacing what the batch did not make. */
export function guardOf(context: QueueContext, maker: Maker, rel: string): { replaces?: string[] } {
  const { job, overwrite } = maker.spec;
  if (job.out === undefined || overwrite) return {};
  return { replaces: findMade(context, maker, 'rel', rel).map(({ stamp }) => stamp) };
}

const OTHER_MAKERS = `
  SELECT id, name FROM batches WHERE state <> 'trial'
  AND EXISTS (SELECT 1 FROM batch_results WHERE batch_id = id AND path > :from AND path < :from || char(0x10FFFF))
  ORDER BY id DESC LIMIT 5`;

/** The newest batches that have made a result somewhere in this folder. */
export function listMakersIn({ catalog }: QueueContext, folder: string): { id: number; name: string }[] {
  return catalog.sql<{ id: number; name: string }>(OTHER_MAKERS).all({ from: join(folder, sep) });
}

export const hasMade = ({ catalog }: QueueContext, batchId: number, path: string): boolean =>
  catalog.number('SELECT 1 AS value FROM batch_results WHERE batch_id = ? AND path = ?', batchId, path) !==
  null;
