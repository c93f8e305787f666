import type { MissedFilter } from '@lull/core/internal/contract';
import { CalendarCheck, Coffee, SearchX } from 'lucide-react';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { useRead } from '../../data/calls.ts';
import { goTo } from '../../navigation/current-screen.ts';
import { Button } from '../../ui/button.tsx';
import { Pager, usePage } from '../../ui/pager.tsx';
import { QueryFallback, Empty, Loaded } from '../../ui/states.tsx';
import { useFrozenRows } from '../../ui/use-frozen-rows.ts';
import { NoSchedules } from '../schedules/no-schedules.tsx';
import { MissedTable } from './missed-table.tsx';

export const RANGES_PER_PAGE = 50;

interface Props {
  filter: MissedFilter;
  highlightedId: number | undefined;
  onShowAll: () => void;
}

/** The empty list. Its text depends on whether there are schedules, missed runs and a filter. */
function NoRanges({ filter: { schedule, open }, onShowAll }: Omit<Props, 'highlightedId'>): ReactNode {
  const overview = useRead('overview', {});
  const total = useRead('missed.count', {});
  if (!overview.isSuccess) return <QueryFallback query={overview} />;
  if (!total.isSuccess) return <QueryFallback query={total} />;
  if (Object.values(overview.data.schedules).every((count) => count === 0)) return <NoSchedules />;
  if (total.data.ranges === 0) {
    return (
      <Empty
        icon={CalendarCheck}
        title="Nothing has been missed"
        action={<Button onPress={() => goTo('Overview')}>See the timeline</Button>}
      >
        If a scheduled run does not happen, for example while the machine sleeps, it is listed here with the
        reason.
      </Empty>
    );
  }
  const showAll = <Button onPress={onShowAll}>Show all missed runs</Button>;
  if (schedule)
    return (
      <Empty icon={SearchX} title={`${schedule} has no ${open ? 'open ' : ''}missed runs`} action={showAll} />
    );
  return (
    <Empty icon={Coffee} title="No open missed runs" action={showAll}>
      Every missed run was expected by its schedule’s rules, or has been made up or acknowledged.
    </Empty>
  );
}

export function MissedList({ filter, highlightedId, onShowAll }: Props): ReactNode {
  const [openedAt] = useState(Date.now);
  const page = usePage('missed.list', { ...filter, limit: RANGES_PER_PAGE }, { addressed: true });
  const frozen = useFrozenRows(page.query.data?.items ?? []);
  return (
    <Loaded query={page.query}>
      {() =>
        frozen.rows.length === 0 && page.cursor === undefined ? (
          <NoRanges filter={filter} onShowAll={onShowAll} />
        ) : (
          <>
            <MissedTable key={page.cursor} {...frozen} highlightedId={highlightedId} now={openedAt} />
            <Pager label="Pages of missed runs" page={page} />
          </>
        )
      }
    </Loaded>
  );
}
