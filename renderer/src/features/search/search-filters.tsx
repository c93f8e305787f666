import { JOB_STATES, MAX_PAGE, STATE_WORDS } from '@lull/core/internal/contract';
import type { JobState } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { useRead } from '../../data/calls.ts';
import { choiceField, nameField, useAddressField } from '../../navigation/address-field.ts';
import type { AddressField } from '../../navigation/address-field.ts';
import { BATCH_FIELD, SCHEDULE_FIELD } from '../../navigation/common-fields.ts';
import { Chip } from '../../ui/chip.tsx';
import { InlineSelect } from '../../ui/inline-fields.tsx';
import { PERIOD_FIELD, PeriodFilter } from '../jobs/period-filter.tsx';
import { ScheduleFilter } from '../missed/schedule-filter.tsx';
import type { SearchQuery } from './use-search.ts';

const QUEUE_FIELD = nameField('queue');
const STATE_FIELD = choiceField('state', ['all', ...JOB_STATES], 'all');
const STATE_CHOICES = {
  all: 'Any state',
  ...Object.fromEntries(JOB_STATES.map((state) => [state, STATE_WORDS[state]])),
};

export function useSearchFilters(): Omit<SearchQuery, 'text'> {
  const [schedule] = useAddressField(SCHEDULE_FIELD);
  const [batch] = useAddressField(BATCH_FIELD);
  const [queue] = useAddressField(QUEUE_FIELD);
  const [state] = useAddressField(STATE_FIELD);
  const [{ since }] = useAddressField(PERIOD_FIELD);
  return { schedule, batch, queue, states: state === 'all' ? undefined : [state], since };
}

interface NameFilterProps {
  noun: string;
  field: AddressField<string | undefined>;
  items: { name: string }[] | undefined;
}

function NameFilter({ noun, field, items = [] }: NameFilterProps): ReactNode {
  const [chosen, choose] = useAddressField(field);
  // An address can name one that has been removed, whose jobs are still kept.
  const names = [...items.map(({ name }) => name), ...(chosen ? [chosen] : [])];
  if (names.length === 0) return null;
  const choices = { '': `Any ${noun}`, ...Object.fromEntries(names.map((name) => [name, name])) };
  return (
    <InlineSelect
      aria-label={`Filter by ${noun}`}
      choices={choices}
      value={chosen ?? ''}
      onChange={(name) => choose(name || undefined)}
    />
  );
}

export function SearchFilters(): ReactNode {
  const [schedule, setSchedule] = useAddressField(SCHEDULE_FIELD);
  const [state, setState] = useAddressField(STATE_FIELD);
  const [period, setPeriod] = useAddressField(PERIOD_FIELD);
  const queues = useRead('queues.list', {});
  const batches = useRead('batches.list', { limit: MAX_PAGE });
  return (
    <>
      <div className="flex">
        {schedule ? (
          <Chip onClear={() => setSchedule(undefined)}>Schedule: {schedule}</Chip>
        ) : (
          <ScheduleFilter onChoose={setSchedule} />
        )}
      </div>
      <NameFilter noun="batch" field={BATCH_FIELD} items={batches.data?.items} />
      <NameFilter noun="queue" field={QUEUE_FIELD} items={queues.data} />
      <InlineSelect
        aria-label="Filter by state"
        choices={STATE_CHOICES}
        value={state}
        onChange={(chosen) => setState(chosen as JobState | 'all')}
      />
      <PeriodFilter label="Ran" value={period} onChange={setPeriod} />
    </>
  );
}
