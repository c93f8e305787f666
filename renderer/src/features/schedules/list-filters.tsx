import { formatCount, scheduleHealthName, scheduleSort } from '@lull/core/internal/contract';
import type { ScheduleHealth, ScheduleMatches, ScheduleSort } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { choiceField, useAddressField } from '../../navigation/address-field.ts';
import { InlineSelect } from '../../ui/inline-fields.tsx';
import { Segments } from '../../ui/segments.tsx';
import { HEALTH_LOOKS } from './schedule-mark.tsx';

export const HEALTH_FIELD = choiceField('health', ['all', ...scheduleHealthName.options], 'all');
export const SORT_FIELD = choiceField('sort', scheduleSort.options, 'health');

const SORT_WORDS: Record<ScheduleSort, string> = {
  health: 'Worst health first',
  name: 'By name',
  next: 'Next to run first',
  duration: 'Longest first',
  slowdown: 'Slowed most first',
};

export function HealthFilter({ counts }: Pick<ScheduleMatches, 'counts'>): ReactNode {
  const [chosen, choose] = useAddressField(HEALTH_FIELD);
  const option = (
    value: ScheduleHealth | 'all',
    label: string,
    count: number,
    isBad = false,
  ): [typeof value, ReactNode] => {
    const tone = isBad && count > 0 ? 'text-danger' : 'text-muted';
    const content = (
      <>
        {label} <span className={`text-small font-normal tabular-nums ${tone}`}>{formatCount(count)}</span>
      </>
    );
    return [value, content];
  };
  const total = Object.values(counts).reduce((sum, count) => sum + count, 0);
  const options = scheduleHealthName.options
    .filter((health) => counts[health] > 0 || health === chosen)
    .map((health) => {
      const { label, tone } = HEALTH_LOOKS[health];
      return option(health, label, counts[health], tone === 'danger');
    });
  return (
    <Segments
      label="Health"
      value={chosen}
      onChange={choose}
      options={[option('all', 'All', total), ...options]}
    />
  );
}

export function SortChoice(): ReactNode {
  const [sort, setSort] = useAddressField(SORT_FIELD);
  const choose = (chosen: string): void => setSort(SORT_FIELD.parse(chosen));
  return <InlineSelect aria-label="Sort" choices={SORT_WORDS} value={sort} onChange={choose} />;
}
