import { BellOff, CheckCheck, Settings2 } from 'lucide-react';
import { useEffect, useState } from 'react';
import type { ReactNode } from 'react';
import { useAction, useRead } from '../../data/calls.ts';
import { call } from '../../data/connection.ts';
import { Button } from '../../ui/button.tsx';
import { Screen } from '../../ui/layout.tsx';
import { Pager, usePaging } from '../../ui/pager.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { showErrorToast } from '../../ui/toasts.tsx';
import { NoticeList } from './notice-list.tsx';
import { NoticeSettingsDialog } from './settings-dialog.tsx';

export function NoticesScreen(): ReactNode {
  const paging = usePaging();
  const page = useRead(
    'notices.list',
    { cursor: paging.cursor, limit: 50 },
    { keepPrevious: true, forget: true },
  );
  const markRead = useAction('notices.markRead', { onError: showErrorToast });
  const [configuring, setConfiguring] = useState(false);

  // Only notices listed when the screen opens are marked read. Later ones may arrive while nobody is looking.
  const [unreadOnArrival, setUnreadOnArrival] = useState<number[]>();
  if (page.data && !unreadOnArrival)
    setUnreadOnArrival(page.data.items.filter(({ read }) => !read).map(({ id }) => id));
  const seenUpToId = unreadOnArrival?.[0];
  useEffect(() => {
    if (seenUpToId !== undefined) call('notices.markRead', { upToId: seenUpToId }).catch(showErrorToast);
  }, [seenUpToId]);

  const newest = page.data?.items.find(({ read }) => !read);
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
  return (
    <Screen title="Notices" actions={actions}>
      <Loaded query={page}>
        {({ items, next }) =>
          items.length === 0 && paging.cursor === undefined ? (
            <Empty
              icon={BellOff}
              title="No notices"
              action={<Button onPress={() => setConfiguring(true)}>Choose where notices go</Button>}
            >
              Failures, missed runs, overdue schedules and finished batches are listed here. Successful runs
              are not.
            </Empty>
          ) : (
            <>
              <NoticeList
                key={paging.cursor}
                notices={items}
                isNew={({ id, read }) => !read || Boolean(unreadOnArrival?.includes(id))}
              />
              <Pager label="Pages of notices" paging={paging} next={next} />
            </>
          )
        }
      </Loaded>
      {configuring && <NoticeSettingsDialog onClose={() => setConfiguring(false)} />}
    </Screen>
  );
}
