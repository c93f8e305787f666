import { MAX_SEARCH_LENGTH } from '@lull/core/internal/contract';
import { Search } from 'lucide-react';
import type { ReactNode } from 'react';
import { Input, SearchField } from 'react-aria-components';

interface Props {
  label: string;
  value: string;
  onChange: (value: string) => void;
}

export function SearchBox({ label, ...props }: Props): ReactNode {
  return (
    <SearchField {...props} aria-label={label} className="relative min-w-24 flex-1 @2xl:max-w-60">
      <Search className="pointer-events-none absolute top-1.5 left-2 text-muted" />
      <Input
        placeholder="Search"
        spellCheck={false}
        maxLength={MAX_SEARCH_LENGTH}
        className="h-6.5 w-full rounded-md border bg-sunken pr-2 pl-7 [&::-webkit-search-cancel-button]:hidden"
      />
    </SearchField>
  );
}
