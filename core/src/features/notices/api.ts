import type { ApiHandlers, MethodOf } from '../feature.ts';
import { toPage } from '../paging.ts';
import {
  configureNotices,
  countUnread,
  listNotices,
  markRead,
  readNoticeSettings,
  sendNotice,
} from './notices.ts';
import { composeNotice } from './wording.ts';

export const noticeHandlers: ApiHandlers<MethodOf<'notices'>> = {
  'notices.list': ({ context }, { cursor, limit }) => ({
    ...toPage(listNotices(context, limit + 1, cursor), limit),
    unread: countUnread(context),
  }),
  'notices.markRead': (runtime, { upToId }) => ({ changed: markRead(runtime.context, upToId) }),
  'notices.settings': (runtime) => readNoticeSettings(runtime.context),
  'notices.configure': (runtime, changes) => configureNotices(runtime.context, changes),
  'notices.test': ({ context }) => {
    const text = 'Notices of failures, missed runs and batches look like this.';
    const item = { type: 'test', text, jobId: null, schedule: null, batch: null } as const;
    return sendNotice(context, composeNotice([item], [{ type: 'test', amount: 1, items: 1 }]));
  },
};
