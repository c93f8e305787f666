import type { MissedFilter } from '@lull/core/internal/contract';
import { CalendarCheck, Coffee, SearchX } from 'lucide-react';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { useRead } from '../../data/calls.ts';
import { NoSchedules } from '../schedules/no-schedules.tsx';
import { goTo } from '../../navigation/place.ts';
import { Button } from '../../ui/button.tsx';
import { useHeldRows } from '../../ui/held-rows.ts';
import { Pager, usePaging } from '../../ui/pager.tsx';
import { Awaited, Empty, Loaded } from '../../ui/states.tsx';
import { LedgerTable } from './ledger-table.tsx';

export const RANGES_PER_PAGE = 50;

interface Props {
  filter: MissedFilter;
  soughtId: number | undefined;
  onShowAll: () => void;
}

/** Tells apart never used, nothing to do and no match. */
function NoRanges({ filter: { schedule, open }, onShowAll }: Omit<Props, 'soughtId'>): ReactNode {
  const overview = useRead('overview', {});
  const total = useRead('missed.count', {});
  if (!overview.isSuccess) return <Awaited query={overview} />;
  if (!total.isSuccess) return <Awaited query={total} />;
  if (Object.values(overview.data.schedules).every((count) => count === 0)) return <NoSchedules />;
  if (total.data.ranges === 0) {
    return (
      <Empty
        icon={CalendarCheck}
        title="Nothing has been missed"
        action={<Button onPress={() => goTo('Overview')}>See the timeline</Button>}
      >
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
  const [openedAt] = useState(Date.now);
  const { cursor } = paging;
  const page = useRead('missed.list', { ...filter, cursor, limit: RANGES_PER_PAGE }, { keepPrevious: true });
  const { rows, hasLeft, holder } = useHeldRows(page.data?.items ?? []);
  return (
    <Loaded query={page}>
      {({ next }) =>
        rows.length === 0 && cursor === undefined ? (
          <NoRanges filter={filter} onShowAll={onShowAll} />
        ) : (
          <>
            <div key={cursor} className="min-h-0 flex-1 scroll-pt-7.5 overflow-y-auto">
              <div {...holder}>
                <LedgerTable ranges={rows} hasLeft={hasLeft} soughtId={soughtId} now={openedAt} />
              </div>
            </div>
            <Pager label="Pages of missed runs" paging={paging} next={next} />
          </>
        )
      }
    </Loaded>
  );
}
