import { LullError, type ListLine } from '../../../contract/index.ts';
import type { QueueContext } from '../../../queue/context.ts';

/** What a list was like as it was given. */
export interface ListFacts {
  lines: number;
  repeats: number;
  dashAt: number | null;
  spaceAt: number | null;
  legacyAt: number | null;
}

export const NO_LINES: ListFacts = { lines: 0, repeats: 0, dashAt: null, spaceAt: null, legacyAt: null };

const FACTS =
  'SELECT lines, repeats, dash_at AS dashAt, space_at AS spaceAt, legacy_at AS legacyAt FROM batch_lists';

/** The facts of a list with one more piece, of which `added` lines were new. */
export function withPiece(facts: ListFacts, piece: ListLine[], added: number): ListFacts {
  return {
    lines: facts.lines + added,
    repeats: facts.repeats + piece.length - added,
    dashAt: facts.dashAt ?? piece.find(({ text }) => text.startsWith('-'))?.number ?? null,
    spaceAt: facts.spaceAt ?? piece.find(({ text }) => /^ | $/.test(text))?.number ?? null,
    legacyAt: facts.legacyAt ?? piece.find(({ legacy }) => legacy)?.number ?? null,
  };
}

export function createList({ catalog, now }: QueueContext): number {
  return catalog.number('INSERT INTO batch_lists (received_at) VALUES (?) RETURNING id AS value', now()) ?? 0;
}

/** A list that is still being received: no batch has taken it, and its removal has not begun. */
export function requireLooseList({ catalog }: QueueContext, id: number): ListFacts {
  const facts = catalog.sql<ListFacts>(`${FACTS} WHERE id = ? AND batch_id IS NULL AND NOT replaced`).get(id);
  if (facts) return facts;
  const message = 'The list took too long to arrive, so none of it was taken.';
  throw new LullError('not-found', message, 'Give it again.');
}

const SET_FACTS = `
  UPDATE batch_lists SET received_at = :now, lines = :lines, repeats = :repeats, dash_at = :dashAt,
                         space_at = :spaceAt, legacy_at = :legacyAt
  WHERE id = :id`;

/** Inside the caller's transaction. */
export function appendLines(context: QueueContext, id: number, piece: ListLine[]): void {
  const { catalog } = context;
  const facts = requireLooseList(context, id);
  const insert = catalog.sql('INSERT OR IGNORE INTO batch_lines VALUES (?, ?, ?)');
  let added = 0;
  for (const { number, text } of piece) added += insert.run(id, number, text).changes;
  catalog.sql(SET_FACTS).run({ ...withPiece(facts, piece, added), id, now: context.now() });
}

const LIVE = 'batch_id = ? AND NOT replaced';

export const findLatestList = ({ catalog }: QueueContext, batchId: number): ListFacts | undefined =>
  catalog.sql<ListFacts>(`${FACTS} WHERE ${LIVE} ORDER BY id DESC LIMIT 1`).get(batchId);

export const listListIds = ({ catalog }: QueueContext, batchId: number): number[] =>
  catalog.sql<number>(`SELECT id FROM batch_lists WHERE ${LIVE} ORDER BY id`).pluck().all(batchId);

const PAGE =
  'SELECT number, line AS text FROM batch_lines WHERE list_id = ? AND number > ? ORDER BY number LIMIT 1000';

export const readPage = ({ catalog }: QueueContext, listId: number, after: number): ListLine[] =>
  catalog.sql<ListLine>(PAGE).all(listId, after);

const IS_ON_LIST = `
  SELECT 1 AS value FROM batch_lines CROSS JOIN batch_lists ON id = list_id WHERE line = ? AND ${LIVE} LIMIT 1`;

export const isOnList = ({ catalog }: QueueContext, batchId: number, line: string): boolean =>
  catalog.number(IS_ON_LIST, line, batchId) !== null;

/** For ORDER BY in a query of `batch_files`: the list's order, and then the lines that have left it. */
export const LIST_ORDER = `(
  SELECT min((list_id << 32) + number) FROM batch_lines CROSS JOIN batch_lists AS list ON list.id = list_id
  WHERE line = batch_files.rel AND list.batch_id = batch_files.batch_id AND NOT list.replaced) NULLS LAST`;

/** A list that has arrived whole. */
export interface ReceivedList {
  id: number;
  /** The lines of earlier lists that it lacks leave the batch. */
  dropsOthers: boolean;
  /** It was read from a file, so a list that began to arrive later has all that counts. */
  isOfFile: boolean;
}

/**
 * Says what the scan that begins is to read, inside the caller's transaction: a new list, after whatever an unfinished
 * scan has left, or else all that the batch has stored.
 */
export function chooseListsToRead(
  context: QueueContext,
  { id, scanning }: { id: number; scanning: number },
  received?: ReceivedList,
): void {
  const { catalog } = context;
  const isOutdated = received?.isOfFile && listListIds(context, id).some((other) => other > received.id);
  if (!received || isOutdated)
    return void catalog.sql(`UPDATE batch_lists SET read_to = 0 WHERE ${LIVE}`).run(id);
  requireLooseList(context, received.id);
  if (received.dropsOthers)
    catalog
      .sql('UPDATE batch_lists SET replaced = 1, read_to = NULL WHERE batch_id = ? AND id < ?')
      .run(id, received.id);
  if (!scanning) catalog.sql('UPDATE batch_lists SET read_to = NULL WHERE batch_id = ?').run(id);
  catalog.sql('UPDATE batch_lists SET batch_id = ?, read_to = 0 WHERE id = ?').run(id, received.id);
}
