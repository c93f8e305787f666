import { sumCounts, formatCount, JOB_STATES, STATE_WORDS } from '@lull/core/internal/contract';
import type { JobCounts, JobState } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { SearchBox } from '../../ui/search-box.tsx';
import { Segments } from '../../ui/segments.tsx';

export type StateChoice = JobState | 'all';

interface Props {
  state: StateChoice;
  onState: (state: StateChoice) => void;
  search: string;
  onSearch: (search: string) => void;
  counts: JobCounts | undefined;
  chip: ReactNode;
}

export function JobFilters({ state, onState, search, onSearch, counts, chip }: Props): ReactNode {
  const options = (['all', ...JOB_STATES] as const).map((choice) => {
    const count = counts && (choice === 'all' ? sumCounts(counts) : counts[choice]);
    const tone = choice === 'failed' && count ? 'text-danger' : 'text-muted';
    const content = (
      <>
        {choice === 'all' ? 'All' : STATE_WORDS[choice]}{' '}
        <span className={`text-small font-normal tabular-nums ${tone}`}>
          {count !== undefined && formatCount(count)}
        </span>
      </>
    );
    return [choice, content] as const;
  });
  return (
    <div className="flex shrink-0 flex-wrap items-center justify-between gap-x-3 gap-y-1.5 border-b px-2 py-1.5">
      <Segments label="State" value={state} onChange={onState} options={options} />
      {chip}
      <SearchBox label="Search jobs" value={search} onChange={onSearch} />
    </div>
  );
}
