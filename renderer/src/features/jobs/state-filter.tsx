import { formatCount, STATE_WORDS, sumTally, TALLY_STATES } from '@lull/core/internal/contract';
import type { JobTally, TallyState } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { choiceField } from '../../navigation/address-field.ts';
import { Segments } from '../../ui/segments.tsx';

type StateChoice = TallyState | 'all';

const CHOICES = ['all', ...TALLY_STATES] as const;
export const STATE_FIELD = choiceField('state', CHOICES, 'all');

export const CHOICE_WORDS: Record<StateChoice, string> = { all: 'All', paused: 'Paused', ...STATE_WORDS };

interface Props {
  value: StateChoice;
  onChange: (value: StateChoice) => void;
  counts: JobTally | undefined;
}

export function StateFilter({ value, onChange, counts }: Props): ReactNode {
  const options = CHOICES.map((choice) => {
    const count = counts && (choice === 'all' ? sumTally(counts) : counts[choice]);
    const tone = choice === 'failed' && count ? 'text-danger' : 'text-muted';
    const content = (
      <>
        {CHOICE_WORDS[choice]}{' '}
        <span className={`text-small font-normal tabular-nums ${tone}`}>
          {count !== undefined && formatCount(count)}
        </span>
      </>
    );
    return [choice, content] as const;
  });
  return <Segments label="State" value={value} onChange={onChange} options={options} />;
}
