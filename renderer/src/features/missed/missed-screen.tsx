import { plural } from '@lull/core/internal/contract';
import type { MissedFilter } from '@lull/core/internal/contract';
import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { useRead } from '../../data/calls.ts';
import { call, saveText } from '../../data/connection.ts';
import { choiceField, numberField, useAddressField } from '../../navigation/address-field.ts';
import { SCHEDULE_FIELD } from '../../navigation/common-fields.ts';
import { Button } from '../../ui/button.tsx';
import { Chip } from '../../ui/chip.tsx';
import { Screen } from '../../ui/layout.tsx';
import { Segments } from '../../ui/segments.tsx';
import { showToast, showErrorToast } from '../../ui/toasts.tsx';
import { AcknowledgeAll } from './acknowledge-all.tsx';
import { MissedList, RANGES_PER_PAGE } from './missed-list.tsx';
import { ScheduleFilter } from './schedule-filter.tsx';

const VIEWS = [
  ['open', 'Open'],
  ['all', 'All'],
] as const;

const VIEW_FIELD = choiceField('view', ['open', 'all'], 'open');
const MISS_FIELD = { ...numberField('miss'), filters: true };

async function exportCsv(filter: MissedFilter): Promise<void> {
  if (await saveText('missed.csv', await call('missed.csv', filter))) showToast('Exported the missed runs.');
}

export function MissedScreen(): ReactNode {
  const [schedule, setSchedule] = useAddressField(SCHEDULE_FIELD);
  const [view, setView] = useAddressField(VIEW_FIELD);
  const [highlightedId, setHighlightedId] = useAddressField(MISS_FIELD);
  const chosen = { schedule, open: view === 'open' || undefined };

  // The range that a link leads to may lie beyond the first page, and then the list starts at it.
  const first = useRead(
    'missed.list',
    { ...chosen, limit: RANGES_PER_PAGE },
    { enabled: highlightedId !== undefined },
  ).data;
  const beyondFirstPage =
    highlightedId !== undefined &&
    Boolean(first?.next) &&
    !first?.items.some(({ id }) => id === highlightedId);
  const filter = { ...chosen, upToId: beyondFirstPage ? highlightedId : undefined };
  const counts = useRead('missed.count', filter, { keepPrevious: true }).data;

  function choose(name: string | undefined): void {
    setSchedule(name);
    setHighlightedId(undefined);
  }

  const actions = (
    <>
      <Button
        icon={Download}
        isDisabled={!counts?.ranges}
        onPress={() => void exportCsv(filter).catch(showErrorToast)}
      >
        Export CSV
      </Button>
      <AcknowledgeAll filter={filter} />
    </>
  );
  return (
    <Screen title="Missed" actions={actions}>
      <div className="flex shrink-0 flex-wrap items-center gap-x-3 gap-y-1.5 border-b py-1.5 pr-4 pl-2">
        <Segments
          label="Ranges"
          value={view}
          onChange={(next) => {
            setView(next);
            setHighlightedId(undefined);
          }}
          options={VIEWS}
        />
        {schedule ? (
          <Chip onClear={() => choose(undefined)}>Schedule: {schedule}</Chip>
        ) : (
          <ScheduleFilter onChoose={choose} />
        )}
        {beyondFirstPage && (
          <Button small onPress={() => setHighlightedId(undefined)}>
            Show newer ranges
          </Button>
        )}
        <output aria-label="Total" className="pl-2 text-muted tabular-nums phone:empty:hidden">
          {counts?.ranges
            ? `${plural(counts.occurrences, 'missed run')} in ${plural(counts.ranges, 'range')}`
            : null}
        </output>
      </div>
      <MissedList
        key={JSON.stringify(filter)}
        filter={filter}
        highlightedId={highlightedId}
        onShowAll={() => {
          choose(undefined);
          setView('all');
        }}
      />
    </Screen>
  );
}
