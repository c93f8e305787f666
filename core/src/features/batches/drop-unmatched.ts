import { setImmediate as nextTurn } from 'node:timers/promises';
import type { QueueContext } from '../../queue/context.ts';
import { forgetFile } from './file-records.ts';
import type { Matcher } from './matcher.ts';

const PER_TRANSACTION = 250;

const NEXT_FILES = `
  SELECT rel, state IN ('pending', 'failed', 'cancelled') AS droppable FROM batch_files
  WHERE batch_id = ? AND rel > ? ORDER BY rel LIMIT ${PER_TRANSACTION}`;

function isMatched(matcher: Matcher, rel: string): boolean {
  const folders = [...rel.matchAll(/\//g)].map(({ index }) => rel.slice(0, index));
  return matcher.matchesFile(rel) && folders.every(matcher.matchesFolder);
}

/** Removes the pending, failed and cancelled files that a batch's new patterns exclude, and cancels their jobs. */
export async function dropUnmatched(context: QueueContext, batchId: number, matcher: Matcher): Promise<void> {
  const { catalog } = context;
  for (let after: string | undefined = ''; after !== undefined; await nextTurn()) {
    const from: string = after;
    after = catalog.transact(() => {
      const files = catalog.sql<{ rel: string; droppable: number }>(NEXT_FILES).all(batchId, from);
      for (const { rel } of files.filter((file) => file.droppable && !isMatched(matcher, file.rel)))
        forgetFile(context, batchId, rel, 'The file no longer matches the patterns of its batch');
      return files.at(-1)?.rel;
    });
  }
}
