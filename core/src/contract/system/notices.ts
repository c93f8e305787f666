import { z } from 'zod';
import { webAddress } from '../jobs/address.ts';
import { hookName } from '../jobs/models.ts';
import { byName, nothing, paging, type MethodTable } from '../protocol/method.ts';
import { count, filled, id, processText, time } from '../protocol/schemas.ts';
import { channel, delivery, newChannel } from './channels.ts';

const MAX_LINK_LENGTH = 300;

const noticeItem = z.object({
  type: z.enum([
    'failed',
    'missed',
    'overdue',
    'batch',
    'refused',
    'test',
    'waiting',
    'recovered',
    'hook',
    'cancelled',
  ]),
  text: z.string(),
  jobId: id.nullable(),
  schedule: z.string().nullable(),
  batch: z.string().nullable(),
  /** Only for a workflow that has failed or waits for a signal. */
  workflowId: id.optional(),
  /** Only for a hook that has failed. */
  hook: hookName.optional(),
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
  /** How many items it had besides those. */
  more: count,
  read: z.boolean(),
  /** One for each channel that it was meant for. */
  deliveries: z.array(delivery),
});
export type Notice = z.infer<typeof notice>;

/** Where notices go besides the app's own list. */
const noticeSettings = z.strictObject({
  desktop: z.boolean(),
  /** Gets a POST of the notice as JSON. */
  webhook: webAddress.nullable(),
  /** A shell line. It gets LULL_NOTICE_TITLE and LULL_NOTICE_BODY, and the JSON as standard input. */
  command: filled.nullable(),
  /** Where the reader of an alert reaches the web console. Only its scheme, host and port are kept. */
  link: webAddress.max(MAX_LINK_LENGTH).nullable(),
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
  'notices.configure': {
    /** `path` is searched for the command's programs, before the login's PATH. */
    input: noticeSettings.partial().extend({ path: processText.optional() }),
    output: noticeSettings,
    reads: [],
  },
  /** By name, with the webhook and the command of the settings. */
  'notices.channels': { input: nothing, output: z.array(channel), reads: ['notices'] },
  /** Replaces a channel of the same name, and sends the notices that wait for it to the new address. */
  'notices.addChannel': { input: newChannel, output: channel.extend({ replaced: z.boolean() }), reads: [] },
  /** `dropped` counts the notices that were still to be sent to it. */
  'notices.removeChannel': {
    input: byName,
    output: z.object({ name: z.string(), dropped: count }),
    reads: [],
  },
  /** Sends a notice that says it is a test, to one channel or all, and waits for each result. */
  'notices.test': { input: z.strictObject({ channel: z.string().optional() }), output: notice, reads: [] },
} satisfies MethodTable;
