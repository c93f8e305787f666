// A list is stored over many commits, as no batch's. One more commit gives all of it to its batch, so that a list that
// is refused or cut short adds no job.
import { setImmediate as nextTurn } from 'node:timers/promises';
import {
  isList,
  STORED_LINES,
  type BatchSpec,
  type GivenLines,
  type ListLine,
} from '../../../contract/index.ts';
import type { QueueContext } from '../../../queue/context.ts';
import { readListFile, readListText } from '../../../readers/list-lines.ts';
import { discardList, removeAbandonedLists } from './removal.ts';
import { appendLines, createList, requireLooseList, type ReceivedList } from './store.ts';

export interface ListInput {
  lines?: GivenLines | undefined;
  dropOthers?: boolean | undefined;
}

/** Adds lines to a list that is arriving, or to a new one. Returns its id. */
export async function receiveLines(
  context: QueueContext,
  sent: number | undefined,
  piece: ListLine[],
): Promise<number> {
  if (sent === undefined) await removeAbandonedLists(context);
  return context.catalog.transact(() => {
    const id = sent ?? createList(context);
    appendLines(context, id, piece);
    return id;
  });
}

/** The list that is still to be read: its file, or a paste. Undefined if its lines are in the catalog. */
export function openList(
  { from, zero }: BatchSpec,
  lines?: GivenLines,
): AsyncGenerator<ListLine[]> | undefined {
  if (from !== undefined && from !== STORED_LINES) return readListFile(from, zero);
  return lines && 'text' in lines ? readListText(lines.text, zero) : undefined;
}

/**
 * Stores the whole of a batch's new list, and calls `take` with it. If `take` does not give it to a batch, it is
 * removed. A folder has no list, and a batch that repeats its stored lines has no new one.
 */
export async function withList<Result>(
  context: QueueContext,
  spec: BatchSpec,
  { lines, dropOthers = false }: ListInput,
  take: (list?: ReceivedList) => Promise<Result> | Result,
): Promise<Result> {
  const pieces = openList(spec, lines);
  const sent = lines && 'sent' in lines ? lines.sent : undefined;
  if (!isList(spec) || (!pieces && sent === undefined)) return take();
  const id = sent ?? (await receiveLines(context, undefined, []));
  try {
    requireLooseList(context, id);
    for await (const piece of pieces ?? []) {
      await receiveLines(context, id, piece);
      await nextTurn();
    }
    const isOfFile = spec.from !== STORED_LINES;
    return await take({ id, dropsOthers: dropOthers || isOfFile, isOfFile });
  } finally {
    if (context.catalog.db.open) await discardList(context, id);
  }
}
