import { setImmediate as nextTurn } from 'node:timers/promises';
import type { QueueContext } from '../../queue/context.ts';
import { dropUnmatched } from './drop-unmatched.ts';
import type { FolderChunk } from './listing.ts';
import type { BatchRow } from './store.ts';
import { createListMatcher, toChunks } from './list-chunks.ts';
import { removeReplacedLists } from './lists/removal.ts';
import { readPage } from './lists/store.ts';

const ANY_REPLACED = 'SELECT max(id) AS value FROM batch_lists WHERE batch_id = ? AND replaced';

const NEXT_LIST = `
  SELECT id, read_to AS readTo FROM batch_lists WHERE batch_id = ? AND read_to IS NOT NULL ORDER BY id LIMIT 1`;

const IS_SAME_SCAN = 'SELECT 1 AS value FROM batches WHERE id = ? AND pass = ?';

const OTHER_READ_LISTS = 'SELECT id FROM batch_lists WHERE batch_id = ? AND read_to IS NULL';

// A list that is piped in every night must not be stored once for each.
const KEEP_ONCE = `
  DELETE FROM batch_lines WHERE line = ?
  AND EXISTS (SELECT 1 FROM batch_lists WHERE id = list_id AND batch_id = ? AND read_to IS NULL)`;

const REMOVE_EMPTIED = `
  DELETE FROM batch_lists WHERE batch_id = ? AND id < ? AND NOT EXISTS (SELECT 1 FROM batch_lines WHERE list_id = id)`;

/**
 * Reads a batch's stored lines in order, from where its scan has got to, as `listFolder` reads a folder. The caller
 * commits each chunk before it asks for the next. First the lines that have left the list leave the batch.
 */
export async function* scanLines(context: QueueContext, batch: BatchRow): AsyncGenerator<FolderChunk> {
  const { catalog } = context;
  const { id, pass, spec } = batch;
  const isSameScan = (): boolean => catalog.db.open && catalog.number(IS_SAME_SCAN, id, pass) !== null;
  if (catalog.number(ANY_REPLACED, id) !== null) {
    await dropUnmatched(context, id, createListMatcher(context, batch));
    // A newer list may lack lines that this one had.
    if (!isSameScan()) return;
    await removeReplacedLists(context, id);
    context.onReady(context.now());
  }
  while (isSameScan()) {
    const list = catalog.sql<{ id: number; readTo: number }>(NEXT_LIST).get(id);
    if (!list) return;
    const page = readPage(context, list.id, list.readTo);
    for (const chunk of toChunks(spec, page)) {
      yield chunk;
      await nextTurn();
    }
    if (!isSameScan()) return;
    catalog.transact(() => {
      if (catalog.sql(OTHER_READ_LISTS).get(id))
        for (const { text } of page) catalog.sql(KEEP_ONCE).run(text, id);
      catalog
        .sql('UPDATE batch_lists SET read_to = ? WHERE id = ?')
        .run(page.at(-1)?.number ?? null, list.id);
      if (page.length === 0) catalog.sql(REMOVE_EMPTIED).run(id, list.id);
    });
  }
}
