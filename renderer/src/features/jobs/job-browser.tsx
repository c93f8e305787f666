import { plural, statesCountedAs } from '@lull/core/internal/contract';
import type { JobFilter } from '@lull/core/internal/contract';
import { ArrowUp } from 'lucide-react';
import { useMemo, useState } from 'react';
import type { ReactNode } from 'react';
import { useRead } from '../../data/calls.ts';
import { flagField, useAddressField } from '../../navigation/address-field.ts';
import { SEARCH_FIELD } from '../../navigation/common-fields.ts';
import { useSelectionField } from '../../navigation/selection-field.ts';
import { Button } from '../../ui/button.tsx';
import { Checkbox } from '../../ui/fields.tsx';
import { SearchBox } from '../../ui/search-box.tsx';
import { Loaded } from '../../ui/states.tsx';
import { useDebounced } from '../../ui/use-debounced.ts';
import { BulkBar } from './bulk-bar.tsx';
import { JobGrid } from './job-grid.tsx';
import { NoJobs } from './no-jobs.tsx';
import { ANY_TIME, PERIOD_FIELD, PeriodFilter } from './period-filter.tsx';
import { isEmpty, selectAll, SELECTION_FIELD } from './selection.ts';
import type { Selection } from './selection.ts';
import { STATE_FIELD, StateFilter } from './state-filter.tsx';
import { useListing } from './use-listing.ts';

const WARNINGS_FIELD = flagField('warnings');
const UNRESOLVED_FIELD = flagField('unresolved');

interface Props {
  /** Undefined for all queues. */
  queue?: string;
  schedule?: string;
  batch?: string;
  afterId?: number;
  /** Shown among the filters. */
  chip?: ReactNode;
  /** The job last added from this window, which is shown even while the list is frozen. */
  lastAdded?: number;
  onNewJob?: () => void;
}

export function JobBrowser({ queue, schedule, batch, afterId, chip, lastAdded, onNewJob }: Props): ReactNode {
  const [state, setState] = useAddressField(STATE_FIELD);
  const [onlyWarned, setOnlyWarned] = useAddressField(WARNINGS_FIELD);
  const result = state === 'succeeded' && onlyWarned ? 'warning' : undefined;
  const [onlyUnresolved, setOnlyUnresolved] = useAddressField(UNRESOLVED_FIELD);
  const unresolved = (state === 'failed' && onlyUnresolved) || undefined;
  const [period, setPeriod] = useAddressField(PERIOD_FIELD);
  const { since } = period;
  const [typed, setTyped] = useAddressField(SEARCH_FIELD);
  const search = useDebounced(typed.trim()) || undefined;
  // A file has one present state, so a batch's list leaves out the jobs that newer ones have replaced.
  const current = batch !== undefined || undefined;
  const filter = useMemo<JobFilter>(
    () => ({
      queue,
      schedule,
      batch,
      current,
      afterId,
      search,
      since,
      countedAs: state === 'all' ? undefined : state,
      result,
      unresolved,
    }),
    [queue, schedule, batch, current, afterId, search, since, state, result, unresolved],
  );

  const [restarts, setRestarts] = useState(0);
  const restart = (): void => setRestarts((count) => count + 1);
  const resetKey = JSON.stringify([filter, lastAdded, restarts]);
  const [listing, setView] = useListing(filter, resetKey);
  const counts = useRead(
    'jobs.tally',
    { queue, schedule, batch, current, afterId, search, since },
    { keepPrevious: true },
  );

  const [selection, setSelection] = useSelectionField(SELECTION_FIELD, resetKey);
  function select(next: Selection): void {
    if (!listing.isPlaceholderData) setSelection(next);
  }

  function selectMatching(): void {
    const listsEnded = state !== 'all' && !statesCountedAs(state).includes('running');
    const countedAt = listsEnded && counts.data ? Date.parse(counts.data.at) : undefined;
    select(selectAll(listing.data?.rows ?? [], countedAt));
  }

  function clearFilters(): void {
    setState('all');
    setOnlyWarned(false);
    setOnlyUnresolved(false);
    setPeriod(ANY_TIME);
    setTyped('');
  }

  return (
    <>
      <div className="flex shrink-0 flex-wrap items-center justify-between gap-x-3 gap-y-1.5 border-b px-2 py-1.5">
        <StateFilter value={state} onChange={setState} counts={counts.data?.tally} />
        {state === 'succeeded' && (
          <div className="mr-auto flex">
            <Checkbox label="Only warnings" value={onlyWarned} onChange={setOnlyWarned} />
          </div>
        )}
        {state === 'failed' && (
          <div
            className="mr-auto flex"
            title="Not dismissed, and not followed by a newer job of its schedule or file"
          >
            <Checkbox label="Only unresolved" value={onlyUnresolved} onChange={setOnlyUnresolved} />
          </div>
        )}
        {chip}
        <div className="flex min-w-56 flex-1 items-center justify-end gap-2">
          <PeriodFilter value={period} onChange={setPeriod} />
          <SearchBox label="Search jobs" value={typed} onChange={setTyped} />
        </div>
      </div>
      <Loaded query={listing}>
        {(list) =>
          list.rows.length === 0 ? (
            <NoJobs filter={filter} onClearFilters={clearFilters} onNewJob={onNewJob} />
          ) : (
            <div aria-busy={listing.isPlaceholderData} className="relative flex min-h-0 flex-1 flex-col">
              {list.hiddenCount > 0 && (
                <Button
                  small
                  variant="primary"
                  icon={ArrowUp}
                  onPress={restart}
                  className="absolute top-0.5 left-1/2 z-2 -translate-x-1/2 tabular-nums shadow-md"
                >
                  {plural(list.hiddenCount, 'new job')}
                </Button>
              )}
              <JobGrid
                listing={list}
                resetKey={resetKey}
                selection={selection}
                onSelect={select}
                onSelectAll={selectMatching}
                onView={setView}
              />
              {!isEmpty(selection) && (
                <BulkBar
                  filter={filter}
                  listing={list}
                  selection={selection}
                  onSelect={select}
                  onSelectAll={selectMatching}
                  onDone={restart}
                />
              )}
            </div>
          )
        }
      </Loaded>
    </>
  );
}
