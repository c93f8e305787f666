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
import { wordNotice } from './wording.ts';

export const noticeHandlers: ApiHandlers<MethodOf<'notices'>> = {
  'notices.list': ({ context }, { cursor, limit }) => ({
    ...toPage(listNotices(context, limit + 1, cursor), limit),
    unread: countUnread(context),
  }),
  'notices.markRead': (runtime, { upToId }) => ({ changed: markRead(runtime.context, upToId) }),
  'notices.settings': (runtime) => readNoticeSettings(runtime.context),
  'notices.configure': (runtime, changes) => configureNotices(runtime.context, changes),
  'notices.test': (runtime) => {
    const items = [
      {
        type: 'test' as const,
        text: 'Notices of failures, misses and batches arrive like this.',
        jobId: null,
        schedule: null,
        batch: null,
      },
    ];
    return sendNotice(runtime.context, {
      ...wordNotice(items, [{ type: 'test', amount: 1, items: 1 }]),
      items,
    });
  },
};
