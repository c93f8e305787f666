import type { Catalog } from '../../catalog/catalog.ts';
import { toIso, type Notice } from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import { readDeliveries } from './deliveries.ts';
import { withLastLines } from './tails.ts';
import type { NoticeContent } from './wording.ts';

const KEPT = 1000;

interface NoticeRow {
  id: number;
  at: number;
  title: string;
  body: string;
  items: string;
  more: number;
  tails: string;
  read: number;
}

/** `tails` has the last lines of output for each item, or an empty string. Nothing else in it is output. */
export type NoticeWithTails = Notice & { tails: string[] };

function toNotice(catalog: Catalog, { id, at, title, body, items, more, read }: NoticeRow): Notice {
  return {
    id,
    at: toIso(at),
    title,
    body,
    items: JSON.parse(items) as Notice['items'],
    more,
    read: read === 1,
    deliveries: readDeliveries(catalog, id),
  };
}

/** Returns its id. */
export function storeNotice({ catalog, now }: QueueContext, content: NoticeContent, tails: string[]): number {
  return catalog.transact(() => {
    const { lastInsertRowid } = catalog
      .sql('INSERT INTO notices (at, title, body, items, more, tails) VALUES (?, ?, ?, ?, ?, ?)')
      .run(
        now(),
        content.title,
        content.body,
        JSON.stringify(content.items),
        content.more,
        JSON.stringify(tails),
      );
    const id = Number(lastInsertRowid);
    catalog.sql('DELETE FROM notices WHERE id <= ?').run(id - KEPT);
    catalog.mark('notices');
    return id;
  });
}

export function readNotice(catalog: Catalog, id: number): NoticeWithTails {
  const row = catalog.sql<NoticeRow>('SELECT * FROM notices WHERE id = ?').get(id);
  if (!row) throw new Error(`Notice ${id} is not stored.`);
  return { ...toNotice(catalog, row), tails: JSON.parse(row.tails) as string[] };
}

/** Newest first. */
export function listNotices(
  { catalog }: QueueContext,
  limit: number,
  beforeId = Number.MAX_SAFE_INTEGER,
): Notice[] {
  return catalog
    .sql<NoticeRow>('SELECT * FROM notices WHERE id < ? ORDER BY id DESC LIMIT ?')
    .all(beforeId, limit)
    .map((row) => withLastLines(toNotice(catalog, row), JSON.parse(row.tails) as string[]));
}

export function countUnread({ catalog }: QueueContext): number {
  return catalog.number('SELECT count(*) AS value FROM notices WHERE read = 0') ?? 0;
}

export function markRead({ catalog }: QueueContext, upToId: number): number {
  return catalog.transact(() => {
    catalog.mark('notices');
    return catalog.sql('UPDATE notices SET read = 1 WHERE read = 0 AND id <= ?').run(upToId).changes;
  });
}
