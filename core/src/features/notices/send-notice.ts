import { tryOr, type NoticeItem } from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import { readTail } from '../../tasks/output/tail.ts';
import { BuiltInTasks } from '../commands/built-in-tasks.ts';
import type { OwnerRuntime } from '../feature.ts';
import { readChannels } from './channels.ts';
import { addDelivery } from './deliveries.ts';
import { storeNotice } from './notices.ts';
import { BODY_LINES, type NoticeContent } from './wording.ts';

const LAST_FAILED_RUN = `
  SELECT id, coalesce(output_bytes, 0) AS outputBytes FROM runs
  WHERE job_id = ? AND outcome <> 'succeeded' ORDER BY id DESC LIMIT 1`;

const lastFailedJob = (column: 'batch' | 'workflow_id'): string =>
  `SELECT max(id) AS value FROM jobs WHERE state = 'failed' AND dismissed = 0 AND ${column} = ?`;

/** The job whose output explains an item. */
function failedJobOf(
  { catalog }: QueueContext,
  { type, jobId, batch, workflowId }: NoticeItem,
): number | null {
  if (type === 'batch') return catalog.number(lastFailedJob('batch'), batch);
  if (type !== 'failed') return null;
  return workflowId === undefined ? jobId : catalog.number(lastFailedJob('workflow_id'), workflowId);
}

function readTailOf(runtime: OwnerRuntime, item: NoticeItem): string {
  const run = runtime.catalog
    .sql<{ id: number; outputBytes: number }>(LAST_FAILED_RUN)
    .get(failedJobOf(runtime.context, item));
  // Output that cannot be read must not hold the alert back.
  return run ? tryOr(() => readTail(runtime.get(BuiltInTasks).files, run), '') : '';
}

/** Stores a notice together with a waiting delivery for each channel. */
export function sendNotice(runtime: OwnerRuntime, content: NoticeContent): void {
  const { catalog, context } = runtime;
  catalog.transact(() => {
    const channels = readChannels(catalog);
    // Tails end up in backups, so they are stored only if a channel wants them.
    const explained = channels.some(({ tail }) => tail) ? content.items.slice(0, BODY_LINES) : [];
    const tails = explained.map((item) => readTailOf(runtime, item));
    const id = storeNotice(context, content, tails);
    for (const { name } of channels) addDelivery(catalog, id, name);
  });
}
