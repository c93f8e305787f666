import { ChevronDown } from 'lucide-react';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { Button, ComboBox, Input, ListBox, ListBoxItem, Popover } from 'react-aria-components';
import { useRead } from '../../data/calls.ts';
import { FLOATING } from '../../ui/dialog.tsx';
import { useDebounced } from '../../ui/use-debounced.ts';

/** Searches as the user types, because there may be far too many schedules for a menu. */
export function ScheduleFilter({ onChoose }: { onChoose: (schedule: string) => void }): ReactNode {
  const [typed, setTyped] = useState('');
  const search = useDebounced(typed.trim()) || undefined;
  const { data, error } = useRead('schedules.list', { search, limit: 30 }, { keepPrevious: true });
  const none = search ? 'No schedule matches.' : 'There are no schedules yet.';
  return (
    <ComboBox
      aria-label="Filter by schedule"
      allowsEmptyCollection
      items={data?.items ?? []}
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
      <Button className="absolute inset-y-0 right-0 px-1.5 text-muted">
        <ChevronDown />
      </Button>
      <Popover offset={4} placement="bottom start" className={`${FLOATING} w-64 overflow-y-auto`}>
        <ListBox<{ name: string }>
          className="p-1"
          renderEmptyState={() => (
            <p className="px-2 py-1 text-muted">{error?.message ?? (data ? none : 'Loading…')}</p>
          )}
        >
          {({ name }) => (
            <ListBoxItem
              id={name}
              className="cursor-default truncate rounded px-2 py-1 data-focused:bg-hover"
            >
              {name}
            </ListBoxItem>
          )}
        </ListBox>
      </Popover>
    </ComboBox>
  );
}
