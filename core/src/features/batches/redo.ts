import { setImmediate as nextTurn } from 'node:timers/promises';
import { isList, tryOr } from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import { findQueue, requireQueue } from '../../queue/store/queues.ts';
import { findFileToRedo, setRedo } from './commands.ts';
import { dropUnmatchedBeforeRedo } from './drop-unmatched.ts';
import { forgetIfGone } from './gone-files.ts';
import { pagesInOrder } from './in-order.ts';
import { createJobAdder } from './job-adder.ts';
import { createListMatcher } from './list-chunks.ts';
import { createMatcher } from './matcher.ts';
import { whileHoldingPass } from './pass-holds.ts';
import { dropRefused } from './refusals.ts';
import { inputsOf } from './result-inputs.ts';
import type { ResultRules } from './result-rules.ts';
import { surveyAside } from './result-survey.ts';
import { requireBatch, selectBatches, setBatchState, setNotifyOnEnd, type BatchRow } from './store.ts';

const IS_TO_REDO = `
  state = 'succeeded' AND command_id IN (SELECT id FROM batch_commands WHERE batch_id = :id AND redo)`;

const HAS_FILES_TO_REDO = `EXISTS (SELECT 1 FROM batch_commands WHERE batch_id = batches.id AND redo AND done > 0)`;

/** Adds a job for each file whose redo was asked for, and returns how many. */
async function addRedoJobs(context: QueueContext, id: number, dataFolder: string): Promise<number> {
  const [batch] = selectBatches(context, `id = ? AND ${HAS_FILES_TO_REDO}`, id);
  if (!batch) return 0;
  const results = await surveyAside(context, batch, inputsOf(context, batch, dataFolder));
  return addPages(context, batch, results?.rules, dataFolder).finally(results?.close);
}

async function addPages(
  context: QueueContext,
  first: BatchRow,
  rules: ResultRules | undefined,
  dataFolder: string,
): Promise<number> {
  const { id } = first;
  const { catalog } = context;
  let added = 0;
  for (const readPage of pagesInOrder(context, first, IS_TO_REDO)) {
    const [before] = selectBatches(context, 'id = ?', id);
    if (!before) break;
    const found = readPage();
    const matcher = isList(before.spec)
      ? createListMatcher(context, before)
      : createMatcher(before.spec, dataFolder);
    await dropUnmatchedBeforeRedo(context, id, matcher, found);
    await forgetIfGone(context, before, found);
    if (rules)
      await dropRefused(
        context,
        before,
        rules,
        readPage().map((file) => ({ ...file, state: 'succeeded' })),
      );
    catalog.transact(() => {
      const [batch] = selectBatches(context, 'id = ?', id);
      const files = readPage();
      if (!batch || files.length === 0) return;
      const addJob = createJobAdder(context, batch, 'redo');
      for (const { rel, stamp } of files) addJob(rel, stamp);
      setNotifyOnEnd(context, id, 'always');
      added += files.length;
    });
    await nextTurn();
  }
  return added;
}

/** Does the files of a batch's earlier commands again, with its present one. Returns how many jobs it added. */
export function redoEarlierFiles(context: QueueContext, name: string, dataFolder: string): Promise<number> {
  const { id } = context.catalog.transact(() => {
    const batch = requireBatch(context, name);
    requireQueue(context, batch.queue);
    setRedo(context, batch.id, true);
    if (batch.state === 'cancelled' && batch.earlier > 0 && !batch.spec.watch)
      setBatchState(context, batch.id, 'active');
    return batch;
  });
  return whileHoldingPass(context, id, () => addRedoJobs(context, id, dataFolder));
}

/** Finishes the redos that a crash interrupted. */
export async function continueRedos(context: QueueContext, dataFolder: string): Promise<void> {
  for (const { id, queue } of selectBatches(context, HAS_FILES_TO_REDO))
    if (findQueue(context, queue)) await addRedoJobs(context, id, dataFolder);
}

/** Call when a file's job has succeeded. It may have been running an earlier command when the redo was asked for. */
export function redoIfAskedFor(context: QueueContext, name: string, jobId: number): void {
  const file = findFileToRedo(context, jobId);
  const [batch] = file ? selectBatches(context, 'name = ?', name) : [];
  if (!file || !batch) return;
  // A throw would undo the settlement. The file stays counted as done with an earlier command.
  tryOr(
    () => context.catalog.transact(() => createJobAdder(context, batch, 'redo')(file.rel, file.stamp)),
    null,
  );
}
