import { formatCount, plural, type Notice, type NoticeItem } from '../../contract/index.ts';
import type { PendingType } from './facts.ts';

export const BODY_LINES = 4;

export type NoticeContent = Pick<Notice, 'title' | 'body' | 'items' | 'more'>;

export interface NoticeTotal {
  type: PendingType;
  amount: number;
  items: number;
}

const HEADLINES: Record<PendingType, (amount: number) => string> = {
  failed: (amount) => `${plural(amount, 'job')} failed`,
  cancelled: (amount) => `${plural(amount, 'job')} cancelled`,
  hook: (amount) => `${plural(amount, 'hook')} failed`,
  missed: (amount) => `${plural(amount, 'run')} missed`,
  overdue: (amount) => `${plural(amount, 'schedule')} overdue`,
  batch: (amount) => `${plural(amount, 'batch', 'batches')} finished`,
  'batch-paused': (amount) => `${plural(amount, 'batch', 'batches')} paused`,
  'batch-incomplete': (amount) => `${plural(amount, 'batch', 'batches')} left work undone`,
  'batch-waiting': (amount) => `${plural(amount, 'batch is', 'batches are')} missing a folder`,
  refused: (amount) => `${plural(amount, 'message')} from Redis refused`,
  recovered: (amount) => `${plural(amount, 'schedule works', 'schedules work')} again`,
  waiting: (amount) => `${plural(amount, 'workflow')} waiting`,
  test: () => 'A test from Lull',
};

export function composeNotice(items: NoticeItem[], totals: NoticeTotal[]): NoticeContent {
  const all = totals.reduce((sum, total) => sum + total.items, 0);
  const more = all - BODY_LINES;
  const lines = items.slice(0, BODY_LINES).map(({ text }) => text.replace(/\s+/g, ' '));
  return {
    title: totals.map(({ type, amount }) => HEADLINES[type](amount)).join(', '),
    body: [...lines, ...(more > 0 ? [`and ${formatCount(more)} more`] : [])].join('\n'),
    items,
    more: Math.max(0, all - items.length),
  };
}
