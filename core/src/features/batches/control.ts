import { setImmediate as nextTurn } from 'node:timers/promises';
import { countUnfinished, LullError, plural } from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import { dismissFailuresOf } from '../../queue/store/failures.ts';
import { forgetAwaitedBatch } from '../../queue/store/pass-dependents.ts';
import { batchRemoving } from './events.ts';
import { setRedo } from './commands.ts';
import { forgetGoneFailures } from './gone-files.ts';
import { pagesInOrder } from './in-order.ts';
import { createJobAdder } from './job-adder.ts';
import { abandonLists, removeAbandonedLists } from './lists/removal.ts';
import { forgetSomeMade } from './made-results.ts';
import { whileHoldingPass } from './pass-holds.ts';
import { endPass, findScanningJob, markScanCancelled, reviewPass } from './passes.ts';
import { ResultTargets } from './result-targets.ts';
import { beginScan } from './start-batch.ts';
import { addFolder, requireBatch, resetHaltCount, setBatchState, setNotifyOnEnd } from './store.ts';

const REMOVED_AT_ONCE = 2000;

export function pauseBatch(context: QueueContext, name: string): void {
  context.catalog.transact(() => {
    const { id, state } = requireBatch(context, name);
    if (state === 'active') setBatchState(context, id, 'paused');
  });
}

/** A cancelled batch gets another pass, which adds new jobs for the cancelled files. */
export function resumeBatch(context: QueueContext, name: string): void {
  context.catalog.transact(() => {
    const batch = requireBatch(context, name);
    const { id, state, spec, warning } = batch;
    if (state === 'cancelled') return beginScan(context, batch, spec.watch ? 'never' : 'always');
    if (warning?.code === 'own-output')
      context.catalog.sql('UPDATE batches SET trusts_output = 1 WHERE id = ?').run(id);
    if (state === 'paused' && (spec.watch || (warning && warning.code !== 'halted')))
      addFolder(context, id, '');
    setBatchState(context, id, 'active');
  });
}

/** Ends a batch's scan and stops watching its folder. The caller must cancel its jobs. */
export function stopBatch(context: QueueContext, name: string, state: 'paused' | 'cancelled'): void {
  context.catalog.transact(() => {
    const { id, scanning } = requireBatch(context, name);
    if (scanning) markScanCancelled(context, id);
    reviewPass(context, id);
    context.catalog.sql('DELETE FROM batch_folders WHERE batch_id = ?').run(id);
    setNotifyOnEnd(context, id, 'never');
    setRedo(context, id, false);
    setBatchState(context, id, state);
  });
}

async function addRetryJobs(context: QueueContext, name: string): Promise<number> {
  const { catalog } = context;
  let retried = 0;
  for (const readPage of pagesInOrder(
    context,
    requireBatch(context, name),
    `state <> 'pending' AND state = 'failed'`,
  )) {
    retried += catalog.transact(() => {
      const batch = requireBatch(context, name);
      const files = readPage();
      if (files.length === 0) return 0;
      if (retried === 0) resetHaltCount(context, batch.id);
      const addJob = createJobAdder(context, batch, 'retry');
      for (const { rel, stamp } of files) addJob(rel, stamp);
      setNotifyOnEnd(context, batch.id, 'always');
      catalog.mark('batches');
      return files.length;
    });
    await nextTurn();
  }
  return retried;
}

/** Adds a new job for each failed file, with the batch's current command. Those that are gone are only counted. */
export async function retryBatch(
  context: QueueContext,
  name: string,
): Promise<{ retried: number; gone: number }> {
  const batch = requireBatch(context, name);
  const gone = await forgetGoneFailures(context, batch);
  return { retried: await whileHoldingPass(context, batch.id, () => addRetryJobs(context, name)), gone };
}

export async function removeBatch(context: QueueContext, name: string): Promise<void> {
  const { catalog } = context;
  const { id, ...counts } = requireBatch(context, name);
  const unfinished = countUnfinished(counts);
  if (unfinished > 0) {
    const message = `Batch "${name}" still has ${plural(unfinished, 'unfinished job')}.`;
    throw new LullError('conflict', message, 'Cancel the batch first.');
  }
  const scanningJob = findScanningJob(context, id);
  if (scanningJob !== null) {
    const message = `Job ${scanningJob} is making a pass over batch "${name}".`;
    throw new LullError('conflict', message, 'Wait for that job, or cancel it.');
  }
  catalog.emit(batchRemoving, { name });

  catalog.transact(() => {
    stopBatch(context, name, 'cancelled');
    endPass(context, id);
  });
  const removeSome = `
    DELETE FROM batch_files WHERE batch_id = :id
    AND rel IN (SELECT rel FROM batch_files WHERE batch_id = :id LIMIT ${REMOVED_AT_ONCE})`;
  // The batch goes in one commit with the last of its files. If it outlived them, it would do them all again.
  const removeNext = (): boolean => {
    if (catalog.sql(removeSome).run({ id }).changes === REMOVED_AT_ONCE) return true;
    if (forgetSomeMade(context, id, REMOVED_AT_ONCE)) return true;
    abandonLists(context, id);
    catalog.sql('DELETE FROM batches WHERE id = ?').run(id);
    dismissFailuresOf(context, 'batch', name);
    forgetAwaitedBatch(context, id);
    catalog.mark('batches');
    return false;
  };
  const targets = new ResultTargets(catalog, id);
  while (targets.removeSome()) await nextTurn();
  while (catalog.transact(removeNext)) await nextTurn();
  await removeAbandonedLists(context);
}
