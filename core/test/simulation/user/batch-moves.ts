import type { Batch, BatchSpec } from '../../../src/contract/index.ts';
import type { Counted } from '../common/trace.ts';
import { acceptShown, define, definitionOf, redefine, specOf } from './definitions.ts';
import { EXCLUDES, GLOBS, isWanted, versionOf } from './file-model.ts';
import { addFile } from './file-moves.ts';
import { findTag, type BatchRecord, type Definition } from './records.ts';
import type { UserMove, UserSimulation } from './user-simulation.ts';

const MAX_BATCHES = 2;

function batchSpec(simulation: UserSimulation, batch: BatchRecord, definition: Definition): BatchSpec {
  const { name, folderPath: folder, watch, haltAfter } = batch;
  return {
    name,
    folder,
    globs: GLOBS,
    excludes: EXCLUDES,
    watch,
    haltAfter,
    job: specOf(simulation, definition, '{}'),
  };
}

async function lookAt(
  simulation: UserSimulation,
  batch: BatchRecord,
  saved?: string | null,
): Promise<Batch | undefined> {
  const shown = (await simulation.read('batches.list', {})).items.find(({ name }) => name === batch.name);
  acceptShown(simulation, batch, findTag(JSON.stringify(shown?.spec ?? '')) ?? null, saved);
  batch.folderPath = shown?.folder ?? batch.folderPath;
  return shown;
}

/** Saves the batch, by the console's edit or by the CLI's repeated command, and so asks for a pass over its folder. */
export async function startPass(
  simulation: UserSimulation,
  batch: BatchRecord,
  definition: Definition,
  counted?: Counted,
): Promise<void> {
  const { random, disk } = simulation;
  const { name, folderId } = batch;
  const opened = (await simulation.read('batches.list', {})).items.find((shown) => shown.name === name)?.spec;
  const [spec, redo] = [batchSpec(simulation, batch, definition), opened !== undefined && random.chance(0.3)];
  const owed = disk.filesIn(folderId).filter(isWanted).map(versionOf);
  batch.wantsRedo ||= redo;
  batch.isPaused = false;
  const reply =
    opened && random.chance(0.5)
      ? await simulation.call('batches.edit', { name, opened, edited: spec, redo }, counted)
      : await simulation.call('batches.start', { ...spec, redo }, counted);
  if (reply) batch.owed = owed;
  await lookAt(simulation, batch, reply && definition.tag);
}

export async function addBatch(simulation: UserSimulation): Promise<void> {
  const { random, model, disk } = simulation;
  if (model.batches.length >= MAX_BATCHES) return;
  // A removed batch's name and folder are often used again, and must not bring its past with them.
  const isFree = (earlier: BatchRecord): boolean =>
    !model.batches.some(({ name, folderId }) => name === earlier.name || folderId === earlier.folderId);
  const earlier = random.pickAny(model.records.batches.filter(isFree));
  const folder = disk.folders.find(({ id }) => id === earlier?.folderId) ?? disk.addFolder();
  for (let left = earlier ? 1 : random.between(3, 8); left > 0; left -= 1) addFile(simulation, folder);
  const id = simulation.serial();
  const definition = define(simulation, { sourceId: id });
  const batch: BatchRecord = {
    id,
    name: earlier?.name ?? `batch-${id}`,
    tags: [definition.tag],
    removed: false,
    folderId: folder.id,
    folderPath: folder.path,
    watch: random.chance(0.4),
    haltAfter: random.pickAny([undefined, undefined, 1, 2]),
    isPaused: false,
    owed: [],
    stored: new Map(),
    repeats: new Map(),
    wantsRedo: false,
    dismissed: false,
  };
  model.records.batches.push(batch);
  await startPass(simulation, batch, definition);
}

/** Tries another command on one file, and does not save it. */
async function tryAndDiscard(simulation: UserSimulation, batch: BatchRecord): Promise<void> {
  const definition = define(simulation, { queue: 'default', needs: [] });
  await simulation.call('batches.try', batchSpec(simulation, batch, definition), 'trials discarded');
  await lookAt(simulation, batch);
}

async function pauseOrResume(simulation: UserSimulation, batch: BatchRecord): Promise<void> {
  const { name } = batch;
  const state = (await lookAt(simulation, batch))?.state;
  batch.isPaused = false;
  if (state === 'paused' || state === 'cancelled') await simulation.call('batches.resume', { name });
  else batch.isPaused = (await simulation.call('batches.pause', { name }, 'pauses'))?.state === 'paused';
}

async function redo(simulation: UserSimulation, batch: BatchRecord): Promise<void> {
  batch.wantsRedo = true;
  await simulation.call('batches.redo', { name: batch.name });
}

async function cancel(simulation: UserSimulation, batch: BatchRecord): Promise<void> {
  batch.isPaused = false;
  await simulation.call('batches.cancel', { name: batch.name }, 'batches cancelled');
}

async function remove(simulation: UserSimulation, batch: BatchRecord): Promise<void> {
  await cancel(simulation, batch);
  const reply = await simulation.call('batches.remove', { name: batch.name }, 'batches removed');
  await lookAt(simulation, batch, reply && null);
}

/** Tells Lull where the batch's folder is now. */
export async function followFolder(simulation: UserSimulation, batch: BatchRecord): Promise<void> {
  const { path } = simulation.disk.folder(batch.folderId);
  if (path === batch.folderPath) return;
  const move = (): Promise<unknown> =>
    simulation.call('batches.move', { name: batch.name, folder: path }, 'batches moved');
  // A folder that holds none of the waiting files is refused, with the advice to cancel them first.
  if (!(await move())) await cancel(simulation, batch).then(move);
  await lookAt(simulation, batch);
}

/** Renames the batch's folder, or deals with an earlier renaming. */
async function moveFolder(simulation: UserSimulation, batch: BatchRecord): Promise<void> {
  const { disk, random, trace, root } = simulation;
  const folder = disk.folder(batch.folderId);
  if (folder.path !== batch.folderPath)
    return random.chance(0.5) ? followFolder(simulation, batch) : disk.moveFolder(folder, batch.folderPath);
  trace.count('folders renamed');
  disk.moveFolder(folder, `${root}/folder-${simulation.serial()}`);
}

const onAny =
  (move: (simulation: UserSimulation, batch: BatchRecord) => Promise<unknown>) =>
  async (simulation: UserSimulation): Promise<void> => {
    const batch = simulation.random.pickAny(simulation.model.batches);
    if (batch) await move(simulation, batch);
  };

export const BATCH_MOVES: UserMove[] = [
  [2, addBatch],
  [
    4,
    onAny((simulation, batch) => startPass(simulation, batch, redefine(simulation, batch), 'batches edited')),
  ],
  [3, onAny((simulation, batch) => startPass(simulation, batch, definitionOf(simulation, batch)))],
  [3, onAny((simulation, { name }) => simulation.call('batches.retry', { name }, 'batches retried'))],
  [1, onAny(tryAndDiscard)],
  [2, onAny(pauseOrResume)],
  [1, onAny(redo)],
  [1, onAny(cancel)],
  [1, onAny(remove)],
  [3, onAny(moveFolder)],
];
