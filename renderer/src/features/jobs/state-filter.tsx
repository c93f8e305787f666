import { sumCounts, formatCount, JOB_STATES, STATE_WORDS } from '@lull/core/internal/contract';
import type { JobCounts, JobState } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { Segments } from '../../ui/segments.tsx';

export type StateChoice = JobState | 'all';

interface Props {
  value: StateChoice;
  onChange: (value: StateChoice) => void;
  counts: JobCounts | undefined;
}

export function StateFilter({ value, onChange, counts }: Props): ReactNode {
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
  return <Segments label="State" value={value} onChange={onChange} options={options} />;
}
