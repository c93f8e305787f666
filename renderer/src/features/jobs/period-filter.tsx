import { DAY, HOUR, toIso } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import type { AddressField } from '../../navigation/address-field.ts';
import { InlineSelect } from '../../ui/inline-fields.tsx';

const PERIODS = {
  any: { words: 'Any time', ms: null },
  hour: { words: 'Last hour', ms: HOUR },
  day: { words: 'Last 24 hours', ms: DAY },
  week: { words: 'Last 7 days', ms: 7 * DAY },
};

/** `since` is fixed when the period is chosen, so that rows do not drop out of the list as time passes. */
interface Period {
  name: keyof typeof PERIODS;
  since?: string | undefined;
}

export const ANY_TIME: Period = { name: 'any' };

/** A period that is named in an address ends when the address is opened. */
function periodOf(chosen = ''): Period {
  const name = (Object.keys(PERIODS) as Period['name'][]).find((each) => each === chosen) ?? 'any';
  const { ms } = PERIODS[name];
  return ms === null ? ANY_TIME : { name, since: toIso(Date.now() - ms) };
}

export const PERIOD_FIELD: AddressField<Period> = {
  name: 'period',
  filters: true,
  parse: periodOf,
  format: ({ name }) => (name === 'any' ? undefined : name),
};

const CHOICES = Object.fromEntries(Object.entries(PERIODS).map(([name, { words }]) => [name, words]));

export function PeriodFilter({
  label = 'Added or ended',
  value,
  onChange,
}: {
  label?: string;
  value: Period;
  onChange: (value: Period) => void;
}): ReactNode {
  const choose = (chosen: string): void => onChange(periodOf(chosen));
  return <InlineSelect aria-label={label} choices={CHOICES} value={value.name} onChange={choose} />;
}
