import { useState } from 'react';
import type { ReactNode } from 'react';
import { ComboBox, Input } from 'react-aria-components';
import { ScheduleChoices, useScheduleSearch } from '../schedules/schedule-search.tsx';

export function ScheduleFilter({ onChoose }: { onChoose: (schedule: string) => void }): ReactNode {
  const [typed, setTyped] = useState('');
  const { items, ...choices } = useScheduleSearch(typed);
  return (
    <ComboBox
      aria-label="Filter by schedule"
      allowsEmptyCollection
      items={items}
      inputValue={typed}
      onInputChange={setTyped}
      onChange={(name) => name !== null && onChoose(String(name))}
      className="relative mr-auto w-48"
    >
      <Input
        placeholder="Any schedule"
        spellCheck={false}
        className="h-6.5 w-full rounded-md border bg-sunken pr-7 pl-2"
      />
      <ScheduleChoices {...choices} />
    </ComboBox>
  );
}
