import { FileInput, Plus, SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { useRead } from '../../data/calls.ts';
import { useAddressField } from '../../navigation/address-field.ts';
import { SCHEDULE_FIELD, SEARCH_FIELD } from '../../navigation/common-fields.ts';
import { Button } from '../../ui/button.tsx';
import { Screen } from '../../ui/layout.tsx';
import { PagedList, usePage } from '../../ui/pager.tsx';
import { SearchBox } from '../../ui/search-box.tsx';
import { Empty } from '../../ui/states.tsx';
import { useDebounced } from '../../ui/use-debounced.ts';
import { BulkBar } from './bulk-bar.tsx';
import { HEALTH_FIELD, HealthFilter, SORT_FIELD, SortChoice } from './list-filters.tsx';
import { NoSchedules } from './no-schedules.tsx';
import { scheduleDialog } from './opened-dialog.ts';
import { SchedulePage } from './schedule-page.tsx';
import { ScheduleTable } from './schedule-table.tsx';
import { StarterButton } from './starter-button.tsx';
import { useScheduleSelection } from './use-selection.ts';

function Matches(): ReactNode {
  const [typed, setTyped] = useAddressField(SEARCH_FIELD);
  const [health, setHealth] = useAddressField(HEALTH_FIELD);
  const [sort] = useAddressField(SORT_FIELD);
  const search = useDebounced(typed.trim()) || undefined;
  const filter = { search, health: health === 'all' ? undefined : [health] };
  const page = usePage('schedules.list', { ...filter, sort, limit: 50 }, { addressed: true, ages: true });
  const { data: matches, isPlaceholderData } = useRead('schedules.match', filter, {
    keepPrevious: true,
    ages: true,
  });
  // While the matches are still those of the last filter, none of them may be selected.
  const selection = useScheduleSelection(
    (!isPlaceholderData && matches?.items) || [],
    JSON.stringify(filter),
  );

  function clearFilters(): void {
    setTyped('');
    setHealth('all');
  }
  const isFiltered = search !== undefined || health !== 'all';
  const noMatch = (
    <Empty
      icon={SearchX}
      title={health === 'all' ? `No schedules match “${search}”` : 'No schedules match these filters'}
      action={
        <Button onPress={clearFilters}>{health === 'all' ? 'Clear the search' : 'Clear the filters'}</Button>
      }
    />
  );
  const first = page.cursor === undefined && !page.query.isPlaceholderData && page.query.data?.items[0];
  return (
    <>
      {matches && (matches.items.length > 0 || isFiltered || isPlaceholderData || typed) && (
        <div className="flex shrink-0 flex-wrap items-center justify-between gap-x-3 gap-y-1.5 border-b px-2 py-1.5">
          <HealthFilter counts={matches.counts} />
          <div className="flex min-w-64 flex-1 items-center justify-end gap-2">
            <SortChoice />
            <SearchBox label="Search schedules" value={typed} onChange={setTyped} />
          </div>
        </div>
      )}
      {sort === 'slowdown' && first && !first.slowdown && (
        <p className="shrink-0 border-b px-4 py-1.5 text-muted">
          None of these is slower than before. Lull compares the last month, or in a schedule’s first week its
          latest runs, and needs eight successes.
        </p>
      )}
      <PagedList label="Pages of schedules" page={page} empty={isFiltered ? noMatch : <NoSchedules />}>
        {(items) => (
          <ScheduleTable
            // The rows that the pointer has frozen belong to the list that they were read for.
            key={String(page.query.isPlaceholderData)}
            schedules={items}
            sort={sort}
            selection={selection}
          />
        )}
      </PagedList>
      <BulkBar selection={selection} />
    </>
  );
}

function ScheduleList(): ReactNode {
  const actions = (
    <>
      <StarterButton shrinks />
      <Button
        icon={FileInput}
        aria-label="Import crontab"
        onPress={() => scheduleDialog.set({ type: 'import' })}
      >
        <span className="@max-xl:hidden">Import crontab</span>
      </Button>
      <Button variant="primary" icon={Plus} onPress={() => scheduleDialog.set({ type: 'new' })}>
        New schedule
      </Button>
    </>
  );
  return (
    <Screen title="Schedules" actions={actions}>
      <Matches />
    </Screen>
  );
}

export function SchedulesScreen(): ReactNode {
  const [schedule] = useAddressField(SCHEDULE_FIELD);
  return schedule === undefined ? <ScheduleList /> : <SchedulePage name={schedule} />;
}
