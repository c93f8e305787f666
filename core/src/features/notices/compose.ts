import { formatCount, plural, type Notice, type NoticeItem } from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';

const MAX_ITEMS = 20;
const BODY_LINES = 4;

const ITEMS = `
  SELECT iif(type = 'batch-paused', 'batch', type) AS type, text, job_id AS jobId, schedule, batch, sum(amount) AS amount FROM untold
  GROUP BY iif(type = 'missed', schedule, id) ORDER BY type = 'missed', min(id) LIMIT ${MAX_ITEMS}`;

const TOTALS = `SELECT type, sum(amount) AS amount, count(DISTINCT iif(type = 'missed', schedule, id)) AS items FROM untold GROUP BY type`;

const HEADLINES: Record<NoticeItem['type'] | 'batch-paused', (amount: number) => string> = {
  failed: (amount) => `${plural(amount, 'job')} failed`,
  missed: (amount) => `${plural(amount, 'run')} missed`,
  overdue: (amount) => `${plural(amount, 'schedule')} overdue`,
  batch: (amount) => `${plural(amount, 'batch', 'batches')} finished`,
  'batch-paused': (amount) => `${plural(amount, 'batch', 'batches')} paused`,
  refused: (amount) => `${plural(amount, 'message')} from Redis refused`,
  test: () => 'A test from Lull',
};

export function wordNotice(
  items: NoticeItem[],
  totals: { type: NoticeItem['type']; amount: number; items: number }[],
): Pick<Notice, 'title' | 'body'> {
  const more = totals.reduce((sum, total) => sum + total.items, 0) - BODY_LINES;
  const lines = items.slice(0, BODY_LINES).map(({ text }) => text.replace(/\s+/g, ' '));
  return {
    title: totals.map(({ type, amount }) => HEADLINES[type](amount)).join(', '),
    body: [...lines, ...(more > 0 ? [`and ${formatCount(more)} more`] : [])].join('\n'),
  };
}

/** Takes all that is still untold as one notice, inside the caller's transaction. Null when there is nothing. */
export function takeUntold({ catalog }: QueueContext): Pick<Notice, 'title' | 'body' | 'items'> | null {
  const totals = catalog.sql<{ type: NoticeItem['type']; amount: number; items: number }>(TOTALS).all();
  if (totals.length === 0) return null;
  const items = catalog
    .sql<NoticeItem & { amount: number }>(ITEMS)
    .all()
    .map(({ amount, ...item }) =>
      item.type === 'missed' ? { ...item, text: `${item.schedule} missed ${plural(amount, 'run')}` } : item,
    );
  catalog.sql('DELETE FROM untold').run();
  return { ...wordNotice(items, totals), items };
}
