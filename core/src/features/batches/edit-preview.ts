import {
  changesJobs,
  isList,
  listBatchChanges,
  STORED_LINES,
  type BatchPreview,
} from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import { commandOf, countDoneWithOther } from './commands.ts';
import { isFolderMissing } from './folder-presence.ts';
import type { ResolvedBatch } from './resolve-batch.ts';
import { selectBatches } from './store.ts';

const MAX_RELATED = 5;

export type Effects = Pick<BatchPreview, 'changes' | 'toUpdate' | 'earlier' | 'sameFolder' | 'maybeMoved'>;

/** What saving would do to the batch that exists or, for a new one, which batches the user may have meant. */
export async function previewEffects(
  context: QueueContext,
  { existing, spec }: ResolvedBatch,
): Promise<Effects> {
  const none = { changes: [], toUpdate: 0, earlier: 0, sameFolder: [], maybeMoved: [] };
  if (existing && existing.state !== 'trial') {
    const changes = listBatchChanges(existing.spec, spec);
    const willBeDone = commandOf(existing.spec) === commandOf(spec) ? 0 : existing.running;
    const earlier = countDoneWithOther(context, existing.id, spec) + willBeDone;
    return { ...none, changes, toUpdate: changes.some(changesJobs) ? existing.pending : 0, earlier };
  }
  const newest = `state <> 'trial' ORDER BY id DESC LIMIT ${MAX_RELATED}`;
  // Lists that are piped in have nothing to do with each other.
  if (spec.from === STORED_LINES) return none;
  const here = selectBatches(
    context,
    `coalesce(spec ->> 'from', spec ->> 'folder') = ? AND ${newest}`,
    spec.from ?? spec.folder,
  );
  if (isList(spec)) return { ...none, sameFolder: here.map(({ name }) => name) };
  const elsewhere = selectBatches(
    context,
    `spec ->> 'folder' <> ? AND spec ->> 'from' IS NULL AND id IN (SELECT batch_id FROM batch_commands WHERE command = ? AND done > 0) AND ${newest}`,
    spec.folder,
    commandOf(spec),
  );
  const missing = await Promise.all(elsewhere.map((batch) => isFolderMissing(context, batch)));
  return {
    ...none,
    sameFolder: here.map(({ name }) => name),
    maybeMoved: elsewhere.filter((_, index) => missing[index]).map(({ name }) => name),
  };
}
