import { DAY, HOUR, toIso } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { InlineSelect } from '../../ui/inline-fields.tsx';

const PERIODS = {
  any: { words: 'Any time', ms: null },
  hour: { words: 'Last hour', ms: HOUR },
  day: { words: 'Last 24 hours', ms: DAY },
  week: { words: 'Last 7 days', ms: 7 * DAY },
};

/** `since` is fixed when the period is chosen, so that rows do not drop out of the list as time passes. */
export interface Period {
  name: keyof typeof PERIODS;
  since?: string | undefined;
}

export const ANY_TIME: Period = { name: 'any' };

const CHOICES = Object.fromEntries(Object.entries(PERIODS).map(([name, { words }]) => [name, words]));

export function PeriodFilter({
  value,
  onChange,
}: {
  value: Period;
  onChange: (value: Period) => void;
}): ReactNode {
  function choose(chosen: string): void {
    const name = chosen as Period['name'];
    const { ms } = PERIODS[name];
    onChange(ms === null ? ANY_TIME : { name, since: toIso(Date.now() - ms) });
  }
  return <InlineSelect aria-label="Added or ended" choices={CHOICES} value={value.name} onChange={choose} />;
}
