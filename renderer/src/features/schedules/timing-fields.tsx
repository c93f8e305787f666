import { plural } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { ToggleButton } from 'react-aria-components';
import { Field, Select } from '../../ui/fields.tsx';
import type { Bind, Binding } from '../../ui/form.tsx';
import { HOUR_STEPS, MINUTE_STEPS } from './timing-draft.ts';
import type { TimingDraft } from './timing-draft.ts';

const REPEATS = [
  ['minutes', 'Every few minutes'],
  ['hourly', 'Hourly'],
  ['daily', 'Daily'],
  ['weekly', 'On chosen weekdays'],
  ['monthly', 'Monthly'],
  ['boot', 'When the machine starts'],
  ['cron', 'By a cron expression'],
] as const;
const WEEKDAYS = [
  ['1', 'Mon'],
  ['2', 'Tue'],
  ['3', 'Wed'],
  ['4', 'Thu'],
  ['5', 'Fri'],
  ['6', 'Sat'],
  ['0', 'Sun'],
] as const;
const MONTH_DAYS = [
  ...Array.from({ length: 31 }, (_, index) => [`${index + 1}`, `${index + 1}`] as const),
  ['L', 'Last'] as const,
];

const steps = (values: string[], unit: string): [string, string][] =>
  values.map((step) => [step, plural(Number(step), unit)]);

function Weekdays({ value, onChange, error }: Binding<string>): ReactNode {
  return (
    <div role="group" aria-label="Weekdays" className="grid grid-cols-7 gap-1">
      {WEEKDAYS.map(([digit, name]) => (
        <ToggleButton
          key={digit}
          isSelected={value.includes(digit)}
          onChange={(on) => onChange(on ? value + digit : value.replace(digit, ''))}
          className="h-7 rounded-md border border-edge text-muted outline-offset-1 hover:bg-hover data-selected:border-active data-selected:bg-selected data-selected:font-medium data-selected:text-active"
        >
          {name}
        </ToggleButton>
      ))}
      {error && (
        <p role="alert" className="col-span-7 text-small text-danger">
          {error}
        </p>
      )}
    </div>
  );
}

interface Props {
  bind: Bind<TimingDraft>;
  onRepeat: (repeat: TimingDraft['repeat']) => void;
}

export function TimingFields({ bind, onRepeat }: Props): ReactNode {
  const repeat = bind.repeat.value;
  return (
    <>
      <div className="grid auto-cols-fr grid-flow-col grid-cols-[12rem] gap-3">
        <Select label="Repeat" options={REPEATS} value={repeat} onChange={onRepeat} />
        {repeat === 'minutes' && (
          <Select label="Every" options={steps(MINUTE_STEPS, 'minute')} {...bind.everyMinutes} />
        )}
        {repeat === 'hourly' && (
          <>
            <Select label="Every" options={steps(HOUR_STEPS, 'hour')} {...bind.everyHours} />
            <Field label="At minute" placeholder="0" {...bind.minute} />
          </>
        )}
        {repeat === 'monthly' && <Select label="On day" options={MONTH_DAYS} {...bind.monthDay} />}
        {['daily', 'weekly', 'monthly'].includes(repeat) && (
          <Field label="At" placeholder="18:30" {...bind.time} />
        )}
        {repeat === 'cron' && (
          <Field code label="Cron expression" hint="Minute, hour, day, month, weekday." {...bind.cron} />
        )}
      </div>
      {repeat === 'weekly' && <Weekdays {...bind.weekdays} />}
    </>
  );
}
