import { COMMAND_FIELDS, methodOf, SHELL_OPTIONS, type BatchSpec } from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import { outWithinFolder } from './result-paths.ts';

/** The text is stored, so the fields must keep their order. */
export function commandOf(spec: BatchSpec): string {
  const { job, colsep } = spec;
  // A file that succeeded without one of these options may have failed unseen.
  const options = SHELL_OPTIONS.filter((option) => job[option]);
  // A header is left out: a new token does not make a line's request another one.
  const request = job.http ? [job.http.url, methodOf(job.http), job.http.body] : [];
  const columns = colsep === undefined ? [] : [{ colsep }];
  const result = job.out === undefined ? [] : [{ out: outWithinFolder(spec) ?? job.out }];
  return JSON.stringify([
    ...COMMAND_FIELDS.map((field) => job[field]),
    ...options,
    ...request,
    ...columns,
    ...result,
  ]);
}

const UPSERT = `
  INSERT INTO batch_commands (batch_id, command) VALUES (?, ?) ON CONFLICT DO UPDATE SET redo = 0 RETURNING id AS value`;

/** Makes the spec's command the batch's present one, inside the caller's transaction. */
export function setCommand({ catalog }: QueueContext, batchId: number, spec: BatchSpec): void {
  const commandId = catalog.number(UPSERT, batchId, commandOf(spec));
  catalog.sql('UPDATE batches SET command_id = ? WHERE id = ?').run(commandId, batchId);
}

/** How many of the batch's files were done with a command other than this spec's. */
export function countDoneWithOther({ catalog }: QueueContext, batchId: number, spec: BatchSpec): number {
  const sum = 'SELECT sum(done) AS value FROM batch_commands WHERE batch_id = ? AND command <> ?';
  return catalog.number(sum, batchId, commandOf(spec)) ?? 0;
}

/** Records whether the files of the batch's earlier commands are to be done again. */
export function setRedo({ catalog }: QueueContext, batchId: number, redo: boolean): void {
  const update = `
    UPDATE batch_commands SET redo = :redo
    WHERE batch_id = :batchId AND id <> (SELECT command_id FROM batches WHERE id = :batchId)`;
  catalog.sql(update).run({ batchId, redo: Number(redo) });
}

/** How many done files have a command whose files are to be done again. */
export function countToRedo({ catalog }: QueueContext, batchId: number): number {
  return (
    catalog.number('SELECT sum(done) AS value FROM batch_commands WHERE batch_id = ? AND redo', batchId) ?? 0
  );
}

/** The file of this job, if it ran with a command whose files are to be done again. */
export function findFileToRedo(
  { catalog }: QueueContext,
  jobId: number,
): { rel: string; stamp: string } | undefined {
  const find = `
    SELECT rel, stamp FROM batch_files INDEXED BY batch_files_by_job JOIN batch_commands ON id = command_id
    WHERE job_id = ? AND redo`;
  return catalog.sql<{ rel: string; stamp: string }>(find).get(jobId);
}
