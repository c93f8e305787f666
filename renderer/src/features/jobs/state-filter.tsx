import { sumCounts, formatCount, JOB_STATES, STATE_WORDS } from '@lull/core/internal/contract';
import type { JobCounts, JobState } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { choiceField } from '../../navigation/address-field.ts';
import { Segments } from '../../ui/segments.tsx';

type StateChoice = JobState | 'all';

const CHOICES = ['all', ...JOB_STATES] as const;
export const STATE_FIELD = choiceField('state', CHOICES, 'all');

interface Props {
  value: StateChoice;
  onChange: (value: StateChoice) => void;
  counts: JobCounts | undefined;
}

export function StateFilter({ value, onChange, counts }: Props): ReactNode {
  const options = CHOICES.map((choice) => {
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
