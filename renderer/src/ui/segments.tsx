import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { RadioButton, RadioField, RadioGroup } from 'react-aria-components';

interface Props<Value extends string> {
  label: string;
  value: Value;
  onChange: (value: Value) => void;
  options: readonly (readonly [value: Value, content: ReactNode, icon?: LucideIcon])[];
}

/** A segmented control: one choice among a few that are all visible. */
export function Segments<Value extends string>({ label, value, onChange, options }: Props<Value>): ReactNode {
  return (
    <RadioGroup
      aria-label={label}
      orientation="horizontal"
      value={value}
      onChange={(chosen) => onChange(chosen as Value)}
      className="flex flex-wrap gap-0.5"
    >
      {options.map(([option, content, Icon]) => (
        <RadioField key={option} value={option}>
          <RadioButton className="relative flex h-6.5 items-center gap-1.5 rounded-md px-2 font-medium whitespace-nowrap text-muted outline-active select-none hover:text-ink data-focus-visible:outline-2 data-selected:bg-hover data-selected:text-ink">
            {Icon && <Icon />}
            {content}
          </RadioButton>
        </RadioField>
      ))}
    </RadioGroup>
  );
}
