import { formatCount, scheduleState } from '@lull/core/internal/contract';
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
import { NoSchedules } from './no-schedules.tsx';
import { scheduleDialog } from './opened-dialog.ts';
import { SchedulePage } from './schedule-page.tsx';
import { ScheduleTable } from './schedule-table.tsx';
import { StarterButton } from './starter-button.tsx';

function Matches({ search, onClear }: { search: string; onClear: () => void }): ReactNode {
  const page = usePage('schedules.list', { search: search || undefined, limit: 50 }, { addressed: true });
  const clear = <Button onPress={onClear}>Clear the search</Button>;
  const noMatch = <Empty icon={SearchX} title={`No schedules match “${search}”`} action={clear} />;
  return (
    <PagedList label="Pages of schedules" page={page} empty={search ? noMatch : <NoSchedules />}>
      {(items) => <ScheduleTable schedules={items} />}
    </PagedList>
  );
}

function ScheduleList(): ReactNode {
  const [typed, setTyped] = useAddressField(SEARCH_FIELD);
  const search = useDebounced(typed.trim());
  const counts = useRead('overview', {}).data?.schedules;
  const tally = scheduleState.options.flatMap((state) =>
    counts?.[state] ? `${formatCount(counts[state])} ${state}` : [],
  );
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
      {(tally.length > 0 || typed) && (
        <div className="flex shrink-0 items-center justify-between gap-3 border-b py-1.5 pr-2 pl-4">
          <p className="text-muted tabular-nums">{tally.join(', ')}</p>
          <SearchBox label="Search schedules" value={typed} onChange={setTyped} />
        </div>
      )}
      <Matches key={search} search={search} onClear={() => setTyped('')} />
    </Screen>
  );
}

export function SchedulesScreen(): ReactNode {
  const [schedule] = useAddressField(SCHEDULE_FIELD);
  return schedule === undefined ? <ScheduleList /> : <SchedulePage name={schedule} />;
}
