import { wordNotice } from '../notices/compose.ts';
import {
  configureNotices,
  countUnread,
  listNotices,
  markRead,
  readNoticeSettings,
  sendNotice,
} from '../notices/notices.ts';
import { toPage, type Handlers, type MethodOf } from './context.ts';

export const noticeHandlers: Handlers<MethodOf<'notices'>> = {
  'notices.list': ({ system: { context } }, { cursor, limit }) => ({
    ...toPage(listNotices(context, limit + 1, cursor), limit),
    unread: countUnread(context),
  }),
  'notices.markRead': ({ system }, { upToId }) => ({ changed: markRead(system.context, upToId) }),
  'notices.settings': ({ system }) => readNoticeSettings(system.context),
  'notices.configure': ({ system }, changes) => configureNotices(system.context, changes),
  'notices.test': ({ system }) => {
    const items = [
      {
        type: 'test' as const,
        text: 'Notices of failures, misses and batches arrive like this.',
        jobId: null,
        schedule: null,
        batch: null,
      },
    ];
    return sendNotice(system.context, {
      ...wordNotice(items, [{ type: 'test', amount: 1, items: 1 }]),
      items,
    });
  },
};
