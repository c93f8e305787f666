import { SECOND, UNFINISHED_STATES, type Batch, type BatchSaved } from '../../contract/index.ts';
import { readPath } from '../../platform/user-files/programs.ts';
import { explainWait } from '../../queue/runtime/explain-wait.ts';
import { readJob } from '../../queue/store/job-reader.ts';
import { toPattern } from '../../queue/store/job-search.ts';
import { delay } from '../../timers/clock.ts';
import { BuiltInTasks } from '../commands/built-in-tasks.ts';
import { cancelSelection } from '../commands/cancelling.ts';
import type { ApiHandlers, MethodOf, OwnerRuntime } from '../feature.ts';
import { toPage } from '../paging.ts';
import { presentBatch } from './batch-reader.ts';
import { BatchScanning } from './batch-scanning.ts';
import { pauseBatch, removeBatch, resumeBatch, retryBatch, stopBatch } from './control.ts';
import { checkDisk, checkLocalDisk } from './disk-checks.ts';
import { listJobIds } from './job-ids.ts';
import { previewEffects } from './edit-preview.ts';
import { checkFolder } from './folder-presence.ts';
import { receiveLines } from './lists/receive.ts';
import { discardList, sweepLists } from './lists/removal.ts';
import { previewBatch } from './preview.ts';
import { redoEarlierFiles } from './redo.ts';
import { resolveBatch } from './resolve-batch.ts';
import { editBatch, moveBatch, resolveEdit, specToStore, startBatch, type Saved } from './start-batch.ts';
import { listStarters } from './starters.ts';
import { requireBatch, selectBatches } from './store.ts';
import { tryOneFile } from './trial.ts';
import { listOpenTrials } from './unsaved-trials.ts';

function read(runtime: OwnerRuntime, name: string): Batch {
  return presentBatch(runtime, requireBatch(runtime.context, name));
}

const readSaved = (runtime: OwnerRuntime, saved: Saved): BatchSaved => ({
  ...read(runtime, saved.name),
  ...saved,
});

/** A host checks the rest as a chore. With none, nothing else would notice a folder or file that has gone. */
async function catchUpWithDisk({ context, owner }: OwnerRuntime, name: string | null = null): Promise<void> {
  await (owner.host ? checkLocalDisk(context, name) : checkDisk(context));
}

export const batchHandlers: ApiHandlers<MethodOf<'batches'>> = {
  'batches.list': async (runtime, { search = '', unfinished, cursor = Number.MAX_SAFE_INTEGER, limit }) => {
    await catchUpWithDisk(runtime);
    const { operator, pattern } = toPattern(search.trim());
    const rows = selectBatches(
      runtime.context,
      `state <> 'trial' AND name ${operator} ${unfinished ? 'AND pending + running > 0' : ''} AND id < ? ORDER BY id DESC LIMIT ?`,
      cursor,
      limit + 1,
      { pattern },
    );
    return toPage(
      rows.map((row) => presentBatch(runtime, row)),
      limit,
    );
  },

  'batches.get': async (runtime, { name }) => {
    await catchUpWithDisk(runtime, name);
    return read(runtime, name);
  },

  'batches.jobIds': ({ context }, input) => listJobIds(context, input),

  'batches.preview': async (
    { context, owner: { home } },
    { samples, withinMs, opened, lines, dropOthers, ...spec },
  ) => {
    const { name = '' } = spec;
    const resolved = opened
      ? resolveEdit(context, { name, opened, edited: spec })
      : await resolveBatch(context, spec);
    const toStore = opened ? resolved : { ...resolved, spec: specToStore(resolved) };
    return {
      ...(await previewBatch(context, resolved, { samples, withinMs, dataFolder: home, lines, dropOthers })),
      ...(await previewEffects(context, toStore)),
    };
  },

  'batches.try': async (runtime, { lines, dropOthers, ...spec }) => {
    const jobId = await tryOneFile(runtime.context, spec, runtime.owner.home, { lines, dropOthers });
    return readJob(runtime.context, jobId, explainWait(runtime));
  },

  'batches.start': async (runtime, { redo, lines, dropOthers, ...spec }) =>
    readSaved(
      runtime,
      await startBatch(runtime.context, spec, { dataFolder: runtime.owner.home, redo, lines, dropOthers }),
    ),

  'batches.edit': async (runtime, { redo, lines, dropOthers, ...edit }) =>
    readSaved(
      runtime,
      await editBatch(runtime.context, edit, { dataFolder: runtime.owner.home, redo, lines, dropOthers }),
    ),

  'batches.sendLines': async (runtime, { sent, lines }) => {
    const id = await receiveLines(runtime.context, sent, lines);
    if (sent === undefined && runtime.owner.host) sweepLists(runtime);
    return { sent: id };
  },

  'batches.discardLines': async ({ context }, { sent }) => {
    await discardList(context, sent);
    return {};
  },

  'batches.move': async (runtime, { name, folder }) =>
    readSaved(runtime, await moveBatch(runtime.context, name, folder)),

  'batches.scan': async (runtime, { name }) => {
    const { clock } = runtime;
    const batch = requireBatch(runtime.context, name);
    if (batch.folderMissingAt !== null) await checkFolder(runtime.context, batch);
    const until = clock.now() + SECOND;
    const scan = async (): Promise<void> => {
      while ((await runtime.get(BatchScanning).scanner.step(name)) && clock.now() < until);
    };
    // An engine continues a large folder in the background. Without one, stopping early would mean reading it again.
    await (runtime.owner.host ? Promise.race([scan(), delay(clock, SECOND / 4)]) : scan());
    return read(runtime, name);
  },

  'batches.pause': (runtime, { name }) => {
    pauseBatch(runtime.context, name);
    return read(runtime, name);
  },

  'batches.resume': (runtime, { name }) => {
    resumeBatch(runtime.context, name);
    return read(runtime, name);
  },

  'batches.cancel': async (runtime, { name }) => {
    // Pause first, or each cancelled job would free a slot for another to start.
    stopBatch(runtime.context, name, 'paused');
    await cancelSelection(runtime, { filter: { batch: name, states: [...UNFINISHED_STATES] } });
    await cancelSelection(runtime, { ids: listOpenTrials(runtime.context, name) });
    stopBatch(runtime.context, name, 'cancelled');
    return read(runtime, name);
  },

  'batches.retry': async (runtime, { name }) => {
    const retried = await retryBatch(runtime.context, name);
    return { ...read(runtime, name), ...retried };
  },

  'batches.redo': async (runtime, { name }) => {
    const redone = await redoEarlierFiles(runtime.context, name, runtime.owner.home);
    return { ...read(runtime, name), redone };
  },

  'batches.remove': async (runtime, { name }) => {
    const batch = read(runtime, name);
    await removeBatch(runtime.context, name);
    return batch;
  },

  'batches.starters': async (runtime) => {
    const { PATH } = await runtime.get(BuiltInTasks).login.read(runtime.clock.now());
    return listStarters(await readPath(PATH));
  },
};
