import { MAX_SEARCH_LENGTH } from '@lull/core/internal/contract';
import { Search, TextSearch } from 'lucide-react';
import { useRef, useState } from 'react';
import type { KeyboardEvent, ReactNode } from 'react';
import { Input, SearchField } from 'react-aria-components';
import { useRead } from '../../data/calls.ts';
import { useAddressField } from '../../navigation/address-field.ts';
import { SEARCH_FIELD } from '../../navigation/common-fields.ts';
import { useInspected } from '../../navigation/inspected.ts';
import { Screen } from '../../ui/layout.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { useDebounced } from '../../ui/use-debounced.ts';
import { SearchFilters, useSearchFilters } from './search-filters.tsx';
import { SearchResults } from './search-results.tsx';

export function SearchScreen(): ReactNode {
  const [typed, setTyped] = useAddressField(SEARCH_FIELD);
  const query = { text: useDebounced(typed), ...useSearchFilters() };
  const [round, setRound] = useState(0);
  // Before anything is typed, only this tells that the engine cannot be reached.
  const status = useRead('status', {});
  const list = useRef<HTMLDivElement>(null);
  const isInspecting = useInspected() !== null;

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== 'ArrowDown') return;
    event.preventDefault();
    list.current?.focus();
  }

  return (
    <Screen title="Search">
      <div className="flex shrink-0 flex-wrap items-center gap-x-2 gap-y-1.5 border-b px-4 py-1.5">
        <SearchField
          aria-label="Text to find in output"
          // oxlint-disable-next-line jsx-a11y/no-autofocus -- the screen is opened to type here
          autoFocus={!isInspecting}
          value={typed}
          onChange={setTyped}
          onSubmit={() => setRound(round + 1)}
          className="relative basis-full"
        >
          <Search className="pointer-events-none absolute top-1.5 left-2 text-muted" />
          <Input
            placeholder="Text in any job’s output"
            spellCheck={false}
            autoCapitalize="off"
            maxLength={MAX_SEARCH_LENGTH}
            onKeyDown={onKeyDown}
            className="h-6.5 w-full rounded-md border bg-sunken pr-2 pl-7 [&::-webkit-search-cancel-button]:hidden"
          />
        </SearchField>
        <SearchFilters />
      </div>
      {query.text.trim() === '' ? (
        <Loaded query={status}>
          {() => (
            <Empty icon={TextSearch} title="Search the output of every job">
              Type a word or part of a message, such as “permission denied”. Capitals do not matter.
            </Empty>
          )}
        </Loaded>
      ) : (
        <SearchResults key={JSON.stringify([query, round])} query={query} round={round} listRef={list} />
      )}
    </Screen>
  );
}
