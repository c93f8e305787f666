import { readSetting, writeSetting } from '../../catalog/settings.ts';
import { MINUTE, toIso, type JobSpec, type Notice, type NoticeSettings } from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import { enqueue } from '../../queue/store/enqueue.ts';
import { planJob } from '../../tasks/job-plan.ts';
import { DELIVERY_KEY_PREFIX } from './pending.ts';
import type { NoticeContent } from './wording.ts';

const KEPT = 1000;

export function readNoticeSettings({ catalog }: QueueContext): NoticeSettings {
  return {
    desktop: true,
    webhook: null,
    command: null,
    ...(readSetting(catalog, 'notices') as Partial<NoticeSettings> | undefined),
  };
}

export function configureNotices(context: QueueContext, changes: Partial<NoticeSettings>): NoticeSettings {
  return context.catalog.transact(() => {
    const given = Object.entries(changes).filter(([, value]) => value !== undefined);
    writeSetting(context.catalog, 'notices', {
      ...readNoticeSettings(context),
      ...Object.fromEntries(given),
    });
    context.catalog.mark('notices');
    return readNoticeSettings(context);
  });
}

/** Deliveries are ordinary jobs, so that they are retried, survive a crash, and show their result. */
function deliveryJobs(
  { webhook, command }: NoticeSettings,
  { id, at, title, body, items }: Notice,
): JobSpec[] {
  // `text` is the field that chat services read.
  const json = JSON.stringify({ id, at, title, body, text: `${title}\n${body}`, items });
  const env = { LULL_NOTICE_TITLE: title, LULL_NOTICE_BODY: body.replaceAll('\0', '') };
  const headers: [string, string][] = [['Content-Type', 'application/json']];
  const jobs: JobSpec[] = [];
  if (webhook) {
    const http = { url: webhook, headers, body: json };
    jobs.push({ name: 'Send a notice to the webhook', http, attempts: 8, onCrash: 'rerun' });
  }
  if (command)
    jobs.push({ name: 'Send a notice to the command', command, env, stdin: json, timeoutMs: MINUTE });
  return jobs;
}

/** Stores a notice together with the jobs that deliver it. */
export function sendNotice(context: QueueContext, content: NoticeContent): Notice {
  const { catalog } = context;
  return catalog.transact(() => {
    const at = context.now();
    const { lastInsertRowid } = catalog
      .sql('INSERT INTO notices (at, title, body, items) VALUES (?, ?, ?, ?)')
      .run(at, content.title, content.body, JSON.stringify(content.items));
    const notice = { ...content, id: Number(lastInsertRowid), at: toIso(at), read: false };
    catalog.sql('DELETE FROM notices WHERE id <= ?').run(notice.id - KEPT);
    for (const spec of deliveryJobs(readNoticeSettings(context), notice)) {
      const { task, payload, options } = planJob(spec);
      // Run locally: if the default queue is remote, the notice may be about a fault of its Redis or workers.
      const local = { ...options, gate: { here: true } };
      enqueue(context, task, payload, {
        ...local,
        priority: 'high',
        key: `${DELIVERY_KEY_PREFIX}${notice.id}`,
      });
    }
    catalog.mark('notices');
    return notice;
  });
}

/** Newest first. */
export function listNotices(
  { catalog }: QueueContext,
  limit: number,
  beforeId = Number.MAX_SAFE_INTEGER,
): Notice[] {
  return catalog
    .sql<{ id: number; at: number; title: string; body: string; items: string; read: number }>(
      'SELECT * FROM notices WHERE id < ? ORDER BY id DESC LIMIT ?',
    )
    .all(beforeId, limit)
    .map((row) => ({
      ...row,
      at: toIso(row.at),
      items: JSON.parse(row.items) as Notice['items'],
      read: row.read === 1,
    }));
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
