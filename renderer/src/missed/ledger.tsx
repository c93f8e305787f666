import type { MissedFilter } from '@lull/core/internal/contract';
import { CalendarCheck, Coffee, SearchX } from 'lucide-react';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { useRead } from '../data/calls.ts';
import { NoSchedules } from '../schedules/no-schedules.tsx';
import { Button } from '../ui/button.tsx';
import { Pager, usePaging } from '../ui/pager.tsx';
import { Empty, Loaded, Loading } from '../ui/states.tsx';
import { LedgerTable } from './ledger-table.tsx';

export const RANGES_PER_PAGE = 50;

interface Props {
  filter: MissedFilter;
  soughtId: number | undefined;
  onShowAll: () => void;
}

/** Tells apart never used, nothing to do and no match. */
function NoRanges({ filter: { schedule, open }, onShowAll }: Omit<Props, 'soughtId'>): ReactNode {
  const schedules = useRead('overview', {}).data?.schedules;
  const ever = useRead('missed.count', {}).data;
  if (!schedules || !ever) return <Loading />;
  if (Object.values(schedules).every((count) => count === 0)) return <NoSchedules />;
  if (ever.ranges === 0) {
    return (
      <Empty icon={CalendarCheck} title="Nothing has been missed">
        A run that is dropped, as when the machine sleeps, is listed here with its reason.
      </Empty>
    );
  }
  const showAll = <Button onPress={onShowAll}>Show the whole ledger</Button>;
  if (schedule)
    return (
      <Empty icon={SearchX} title={`${schedule} has no ${open ? 'open ' : ''}misses`} action={showAll} />
    );
  return (
    <Empty icon={Coffee} title="Nothing is open" action={showAll}>
      Every missed run has been made up or acknowledged.
    </Empty>
  );
}

export function Ledger({ filter, soughtId, onShowAll }: Props): ReactNode {
  const paging = usePaging();
  // A new range would push the rows, and their buttons, from under the pointer.
  const [heldAt, setHeldAt] = useState<number>();
  const [openedAt] = useState(Date.now);
  const { cursor } = paging;
  const page = useRead(
    'missed.list',
    {
      ...filter,
      upToId: (cursor === undefined ? heldAt : undefined) ?? filter.upToId,
      cursor,
      limit: RANGES_PER_PAGE,
    },
    { keepPrevious: true },
  );
  if (heldAt !== undefined && page.data?.items.length === 0) setHeldAt(undefined);
  return (
    <Loaded query={page}>
      {({ items, next }) =>
        items.length === 0 && cursor === undefined ? (
          <NoRanges filter={filter} onShowAll={onShowAll} />
        ) : (
          <>
            <div key={cursor} className="min-h-0 flex-1 scroll-pt-7.5 overflow-y-auto">
              <div onPointerEnter={() => setHeldAt(items[0]?.id)} onPointerLeave={() => setHeldAt(undefined)}>
                <LedgerTable ranges={items} soughtId={soughtId} now={openedAt} />
              </div>
            </div>
            <Pager label="Pages of missed runs" paging={paging} next={next} />
          </>
        )
      }
    </Loaded>
  );
}
