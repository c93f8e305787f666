import { addressOfItem, describeDelivery, formatCount } from '@lull/core/internal/contract';
import type { Notice, NoticeItem } from '@lull/core/internal/contract';
import {
  AlarmClock,
  Ban,
  Bell,
  CalendarX,
  ChevronRight,
  CircleCheck,
  CircleX,
  FolderCheck,
  Hand,
  ShieldAlert,
  TriangleAlert,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { forConsole } from '../../data/hints.ts';
import { openAddress } from '../../navigation/current-screen.ts';
import { inspect } from '../../navigation/inspected.ts';
import type { LabelledLook } from '../../ui/mark.tsx';
import { MarkedText } from '../../ui/marked-text.tsx';
import { Relative } from '../../ui/time.tsx';
import { useFrozenRows } from '../../ui/use-frozen-rows.ts';

const ROW = 'flex w-full items-start gap-2 px-4 py-1 text-left';

const LOOKS: Record<NoticeItem['type'], LabelledLook> = {
  failed: { icon: CircleX, tone: 'danger', label: 'Failed' },
  hook: { icon: TriangleAlert, tone: 'warning', label: 'Hook' },
  cancelled: { icon: Ban, tone: 'warning', label: 'Not run' },
  missed: { icon: CalendarX, tone: 'warning', label: 'Missed' },
  overdue: { icon: AlarmClock, tone: 'warning', label: 'Overdue' },
  batch: { icon: FolderCheck, tone: 'muted', label: 'Batch' },
  refused: { icon: ShieldAlert, tone: 'danger', label: 'Refused' },
  recovered: { icon: CircleCheck, tone: 'muted', label: 'Working' },
  waiting: { icon: Hand, tone: 'warning', label: 'Waiting' },
  test: { icon: Bell, tone: 'muted', label: 'Test' },
};

function linkFor(item: NoticeItem): (() => void) | null {
  const address = addressOfItem(item);
  const { job } = address?.fields ?? {};
  return address && (() => (job ? inspect(Number(job)) : openAddress(address)));
}

function Item({ item }: { item: NoticeItem }): ReactNode {
  const open = linkFor(item);
  const content = <MarkedText look={LOOKS[item.type]}>{forConsole(item.text)}</MarkedText>;
  if (!open) return <li className={ROW}>{content}</li>;
  return (
    <li>
      <button type="button" onClick={open} className={`${ROW} -outline-offset-2 hover:bg-sunken`}>
        {content}
        <ChevronRight className="mt-0.75 text-muted" />
      </button>
    </li>
  );
}

export function NoticeList({
  notices,
  isNew,
}: {
  notices: Notice[];
  isNew: (notice: Notice) => boolean;
}): ReactNode {
  const { rows, containerProps } = useFrozenRows(notices);
  return (
    <div className="min-h-0 flex-1 overflow-y-auto">
      <div {...containerProps}>
        {rows.map((notice) => (
          <article key={notice.id} aria-label={notice.title} className="border-b py-2">
            <header className="flex items-baseline gap-2 px-4 pb-0.5">
              <h2 className="font-semibold wrap-anywhere">{notice.title}</h2>
              {isNew(notice) && (
                <span className="rounded bg-selected px-1.5 text-small font-medium text-active">New</span>
              )}
              <span className="ml-auto shrink-0 text-muted">
                <Relative time={notice.at} />
              </span>
            </header>
            <ul>
              {notice.items.map((item, index) => (
                <Item key={index} item={item} />
              ))}
            </ul>
            {notice.more > 0 && (
              <p className="py-1 pr-4 pl-26 text-muted">And {formatCount(notice.more)} more.</p>
            )}
            {notice.deliveries
              .filter(({ state }) => state !== 'delivered')
              .map((delivery) => (
                <p
                  key={delivery.channel}
                  className={`pr-4 pl-4 @md:pl-26 text-small wrap-anywhere ${delivery.state === 'failed' ? 'text-danger' : 'text-muted'}`}
                >
                  {describeDelivery(delivery)}
                </p>
              ))}
          </article>
        ))}
      </div>
    </div>
  );
}
