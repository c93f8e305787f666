import type { Schedule } from '@lull/core/internal/contract';
import { ChevronDown } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button, ListBox, ListBoxItem, Popover } from 'react-aria-components';
import { useRead } from '../../data/calls.ts';
import { FLOATING } from '../../ui/dialog.tsx';
import { useDebounced } from '../../ui/use-debounced.ts';

const MAX_CHOICES = 30;

interface ScheduleSearch {
  items: Schedule[];
  whenEmpty: string;
  /** More schedules match than are listed. */
  hasMore: boolean;
}

/** Searches as the user types, because there may be far too many schedules for a menu. */
export function useScheduleSearch(typed: string, except?: string): ScheduleSearch {
  const search = useDebounced(typed.trim()) || undefined;
  const { data, error } = useRead('schedules.list', { search, limit: MAX_CHOICES }, { keepPrevious: true });
  const none = search ? 'No schedule matches.' : `There are no ${except ? 'other ' : ''}schedules yet.`;
  return {
    items: data?.items.filter(({ name }) => name !== except) ?? [],
    whenEmpty: error?.message ?? (data ? none : 'Loading…'),
    hasMore: Boolean(data?.next),
  };
}

/** The button and the list of a ComboBox whose items are schedules. */
export function ScheduleChoices({ whenEmpty, hasMore }: Omit<ScheduleSearch, 'items'>): ReactNode {
  return (
    <>
      <Button className="absolute inset-y-0 right-0 px-1.5 text-muted">
        <ChevronDown />
      </Button>
      <Popover
        offset={4}
        placement="bottom start"
        className={`${FLOATING} flex w-(--trigger-width) min-w-64 flex-col`}
      >
        <ListBox<{ name: string }>
          className="max-h-72 scroll-py-1 overflow-y-auto p-1"
          renderEmptyState={() => <p className="px-2 py-1 text-muted">{whenEmpty}</p>}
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
        {hasMore && (
          <p className="border-t px-3 py-1.5 text-small text-muted">Type a name to find the others.</p>
        )}
      </Popover>
    </>
  );
}
