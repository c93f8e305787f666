import { formatConsoleAddress, type ConsoleAddress } from './console-address.ts';
import type { Notice, NoticeItem } from './notices.ts';

/** The page that takes a link with no token to the console. */
export const LINK_ROUTE = 'link';

/** Where a browser keeps the path of its console, which holds the token, for that page. */
export const CONSOLE_PATH_KEY = 'console path';

/** The place in the console that explains an item. Null if there is none. */
export function addressOfItem({
  type,
  jobId,
  schedule,
  batch,
  workflowId,
}: NoticeItem): ConsoleAddress | null {
  if (type === 'refused') return { screen: 'system', fields: {} };
  if (workflowId !== undefined) return { screen: 'workflows', fields: { workflow: String(workflowId) } };
  // A schedule's page would be gone after a rename, and a job's id never changes.
  if (jobId !== null) return { screen: 'overview', fields: { job: String(jobId) } };
  if (batch !== null)
    return { screen: 'batches', fields: { batch, ...(type === 'failed' && { state: type }) } };
  if (type === 'missed') return { screen: 'missed', fields: schedule ? { schedule, view: 'all' } : {} };
  if (schedule !== null) return { screen: 'schedules', fields: { schedule } };
  return type === 'failed' || type === 'cancelled' ? { screen: 'queues', fields: { state: type } } : null;
}

/** A notice of several things leads to the list of notices. */
export function addressOfNotice({ items: [first, ...others] }: Pick<Notice, 'items'>): string {
  const own = first && others.length === 0 ? addressOfItem(first) : null;
  return formatConsoleAddress(own ?? { screen: 'notices', fields: {} });
}
