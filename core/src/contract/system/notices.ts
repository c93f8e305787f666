import { z } from 'zod';
import { webAddress } from '../jobs/address.ts';
import { nothing, paging, type MethodTable } from '../protocol/method.ts';
import { count, filled, id, time } from '../protocol/schemas.ts';

const noticeItem = z.object({
  type: z.enum(['failed', 'missed', 'overdue', 'batch', 'refused', 'test']),
  text: z.string(),
  jobId: id.nullable(),
  schedule: z.string().nullable(),
  batch: z.string().nullable(),
});
export type NoticeItem = z.infer<typeof noticeItem>;

/** Events that happened together, such as after one wake from sleep. */
const notice = z.object({
  id,
  at: time,
  title: z.string(),
  /** The first few items, one a line. */
  body: z.string(),
  /** At most 20. */
  items: z.array(noticeItem),
  read: z.boolean(),
});
export type Notice = z.infer<typeof notice>;

/** Where notices go besides the app's own list. */
const noticeSettings = z.strictObject({
  desktop: z.boolean(),
  /** Gets a POST of the notice as JSON. */
  webhook: webAddress.nullable(),
  /** A shell line. It gets LULL_NOTICE_TITLE and LULL_NOTICE_BODY, and the JSON as standard input. */
  command: filled.nullable(),
});
export type NoticeSettings = z.infer<typeof noticeSettings>;

export const noticeMethods = {
  /** Newest first. */
  'notices.list': {
    input: z.strictObject(paging),
    output: z.object({ items: z.array(notice), next: id.nullable(), unread: count }),
    reads: ['notices'],
  },
  'notices.markRead': {
    input: z.strictObject({ upToId: id }),
    output: z.object({ changed: count }),
    reads: [],
  },
  'notices.settings': { input: nothing, output: noticeSettings, reads: ['notices'] },
  'notices.configure': { input: noticeSettings.partial(), output: noticeSettings, reads: [] },
  /** Sends a notice that says it is a test. */
  'notices.test': { input: nothing, output: notice, reads: [] },
} satisfies MethodTable;
