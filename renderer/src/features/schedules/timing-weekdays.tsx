import type { ReactNode } from 'react';
import { ToggleButton } from 'react-aria-components';
import type { Binding } from '../../ui/form.tsx';

const WEEKDAYS = [
  ['1', 'Mon'],
  ['2', 'Tue'],
  ['3', 'Wed'],
  ['4', 'Thu'],
  ['5', 'Fri'],
  ['6', 'Sat'],
  ['0', 'Sun'],
] as const;

export function Weekdays({ value, onChange, error }: Binding<string>): ReactNode {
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
