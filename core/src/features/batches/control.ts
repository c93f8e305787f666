import { setImmediate as nextTurn } from 'node:timers/promises';
import { LullError, plural } from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import { beginPass } from './defining.ts';
import { batchRemoving } from './events.ts';
import { jobMaker } from './intake.ts';
import { addFolder, ANNOUNCE, requireBatch, setBatchState } from './store.ts';

const SLICE = 100;

export function pauseBatch(context: QueueContext, name: string): void {
  context.catalog.transact(() => {
    const { id, state } = requireBatch(context, name);
    if (state === 'active') setBatchState(context, id, 'paused');
  });
}

/** A cancelled batch gets another pass, which takes up what was cancelled. */
export function resumeBatch(context: QueueContext, name: string): void {
  context.catalog.transact(() => {
    const { id, state, spec, warning } = requireBatch(context, name);
    if (state === 'cancelled') return beginPass(context, id, spec.watch ? 'never' : 'always');
    if (warning?.code === 'own-output')
      context.catalog.sql('UPDATE batches SET trusts_output = 1 WHERE id = ?').run(id);
    if (state === 'paused' && (spec.watch || warning)) addFolder(context, id, '');
    setBatchState(context, id, 'active');
  });
}

/** Ends a batch's pass and its watching. Its jobs are the caller's to cancel. */
export function stopBatch(context: QueueContext, name: string, state: 'paused' | 'cancelled'): void {
  context.catalog.transact(() => {
    const { id } = requireBatch(context, name);
    context.catalog.sql('DELETE FROM batch_folders WHERE batch_id = ?').run(id);
    context.catalog.sql('UPDATE batches SET announce = ? WHERE id = ?').run(ANNOUNCE.never, id);
    setBatchState(context, id, state);
  });
}

const FAILED = `
  SELECT rel, stamp FROM batch_files INDEXED BY batch_files_by_state
  WHERE batch_id = ? AND state <> 'pending' AND state = 'failed' AND job_id <= ? LIMIT ${SLICE}`;

/** Gives each failed file a new job, with the command that the batch has now. Says how many. */
export async function retryBatch(context: QueueContext, name: string): Promise<number> {
  const { catalog } = context;
  // A file that fails again while this goes on must not be taken a second time.
  const newestJob = catalog.number('SELECT max(job_id) AS value FROM batch_files');
  for (let retried = 0; ; await nextTurn()) {
    const count = catalog.transact(() => {
      const batch = requireBatch(context, name);
      const files = catalog.sql<{ rel: string; stamp: string }>(FAILED).all(batch.id, newestJob);
      if (files.length === 0) return 0;
      const addJob = jobMaker(context, batch);
      for (const { rel, stamp } of files) addJob(rel, stamp);
      catalog.sql('UPDATE batches SET announce = ? WHERE id = ?').run(ANNOUNCE.always, batch.id);
      catalog.mark('batches');
      return files.length;
    });
    retried += count;
    if (count < SLICE) return retried;
  }
}

export async function removeBatch(context: QueueContext, name: string): Promise<void> {
  const { catalog } = context;
  const { id, pending, running } = requireBatch(context, name);
  if (pending + running > 0) {
    throw new LullError(
      'conflict',
      `Batch "${name}" still has ${plural(pending + running, 'unfinished job')}.`,
      'Cancel it first.',
    );
  }
  catalog.emit(batchRemoving, { name });

  stopBatch(context, name, 'cancelled');
  const removeSome =
    'DELETE FROM batch_files WHERE batch_id = :id AND rel IN (SELECT rel FROM batch_files WHERE batch_id = :id LIMIT 2000)';
  while (catalog.transact(() => catalog.sql(removeSome).run({ id }).changes) > 0) await nextTurn();
  catalog.transact(() => {
    catalog.sql('DELETE FROM batches WHERE id = ?').run(id);
    catalog.mark('batches');
  });
}
