import type { Notice } from '@lull/core/internal/contract';
import { BellOff, CheckCheck, Settings2 } from 'lucide-react';
import { useEffect, useState } from 'react';
import type { ReactNode } from 'react';
import { call } from '../../data/connection.ts';
import { Button } from '../../ui/button.tsx';
import { useKeptState } from '../../ui/kept-state.ts';
import { Screen } from '../../ui/layout.tsx';
import { PagedList, usePage } from '../../ui/pager.tsx';
import { Empty } from '../../ui/states.tsx';
import { showErrorToast, useToastedAction } from '../../ui/toasts.tsx';
import { ChannelList } from './channel-list.tsx';
import { NoticeList } from './notice-list.tsx';
import { RefusedNotification } from './refused-notification.tsx';
import { NoticeSettingsDialog } from './settings-dialog.tsx';

export function NoticesScreen(): ReactNode {
  const page = usePage('notices.list', { limit: 50 }, { forget: true, addressed: true });
  const notices = page.query.data?.items;
  const markRead = useToastedAction('notices.markRead');
  const [configuring, setConfiguring] = useKeptState('notices dialog', false);

  // Only notices listed when the screen opens are marked read. Later ones may arrive while nobody is looking.
  const [unreadOnArrival, setUnreadOnArrival] = useState<number[]>();
  if (notices && !unreadOnArrival)
    setUnreadOnArrival(notices.filter(({ read }) => !read).map(({ id }) => id));
  const seenUpToId = unreadOnArrival?.[0];
  useEffect(() => {
    if (seenUpToId !== undefined) call('notices.markRead', { upToId: seenUpToId }).catch(showErrorToast);
  }, [seenUpToId]);

  const isNew = ({ id, read }: Notice): boolean => !read || Boolean(unreadOnArrival?.includes(id));
  const newest = notices?.find(({ read }) => !read);
  const actions = (
    <>
      {newest && newest.id !== seenUpToId && (
        <Button icon={CheckCheck} onPress={() => markRead.mutate({ upToId: newest.id })}>
          Mark as read
        </Button>
      )}
      <Button icon={Settings2} onPress={() => setConfiguring(true)}>
        Notice settings
      </Button>
    </>
  );
  const empty = (
    <Empty icon={BellOff} title="No notices">
      Failures, missed runs, overdue schedules, finished batches and waiting workflows are listed here.
      Successful runs are not.
    </Empty>
  );
  return (
    <Screen title="Notices" actions={actions}>
      <RefusedNotification />
      <ChannelList />
      <PagedList label="Pages of notices" page={page} empty={empty}>
        {(items) => <NoticeList notices={items} isNew={isNew} />}
      </PagedList>
      {configuring && <NoticeSettingsDialog onClose={() => setConfiguring(false)} />}
    </Screen>
  );
}
