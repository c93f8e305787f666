import { useState } from 'react';
import type { ReactNode } from 'react';
import { ComboBox, FieldError, Input, Label } from 'react-aria-components';
import { CONTROL, LABEL } from '../../ui/fields.tsx';
import type { Binding } from '../../ui/form.tsx';
import { ScheduleChoices, useScheduleSearch } from './schedule-search.tsx';

interface Props extends Binding<string> {
  label: string;
  /** The schedule that is being edited, which is not offered. */
  except: string;
}

export function SchedulePicker({ label, except, value, onChange, error }: Props): ReactNode {
  // Opened by its button, the list has every schedule, and not only those that match the one chosen before.
  const [isTyping, setTyping] = useState(false);
  const { items, ...choices } = useScheduleSearch(isTyping ? value : '', except);
  // The search lags behind the typing, and Tab would take a choice that no longer matches.
  const matching = items.filter(
    ({ name }) => !isTyping || name.toLowerCase().includes(value.trim().toLowerCase()),
  );
  return (
    <ComboBox
      allowsCustomValue
      allowsEmptyCollection
      items={matching}
      value={matching.find(({ name }) => name === value)?.name ?? null}
      onChange={(name) => name !== null && onChange(String(name))}
      inputValue={value}
      onInputChange={(text) => {
        setTyping(true);
        onChange(text);
      }}
      onOpenChange={(isOpen, trigger) => isOpen && setTyping(trigger === 'input')}
      isInvalid={error !== undefined}
      validationBehavior="aria"
      className="flex min-w-0 flex-col gap-1"
    >
      <Label className={LABEL}>{label}</Label>
      <div className="relative">
        <Input placeholder="Choose a schedule" spellCheck={false} className={`${CONTROL} h-7 pr-7`} />
        <ScheduleChoices {...choices} />
      </div>
      <FieldError className="text-small wrap-anywhere text-danger">{error}</FieldError>
    </ComboBox>
  );
}
