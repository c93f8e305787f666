import type { Input, Method, Output, Page } from '@lull/core/internal/contract';
import type { UseQueryResult } from '@tanstack/react-query';
import { ChevronLeft, ChevronRight } from 'lucide-react';
import { Fragment, useState } from 'react';
import type { ReactNode } from 'react';
import { PAGES_FIELD, setFields, useAddress } from '../data/address.ts';
import { useRead } from '../data/calls.ts';
import type { ReadOptions } from '../data/calls.ts';
import { Button } from './button.tsx';
import { QueryFallback } from './states.tsx';

type Continued = Pick<Page<unknown>, 'next'>;
type PagedMethod = { [M in Method]: Output<M> extends Continued ? M : never }[Method];

interface CurrentPage<Data> {
  query: UseQueryResult<Data>;
  cursor: number | undefined;
  /** The cursors of the pages visited so far, ending with the current one. */
  trail: number[];
  setTrail: (trail: number[]) => void;
}

interface PageOptions extends ReadOptions {
  /** The page is part of the address. Only one list on a screen can have this. */
  addressed?: boolean;
}

function useAddressedTrail(): [number[], (trail: number[]) => void] {
  const text = useAddress(({ fields }) => fields[PAGES_FIELD]);
  return [
    text?.match(/[1-9]\d{0,14}/g)?.map(Number) ?? [],
    (trail) => setFields({ [PAGES_FIELD]: trail.join('-') || undefined }),
  ];
}

/** Only one page is shown, so a push refetches one page however far back the user has gone. */
export function usePage<M extends PagedMethod>(
  method: M,
  input: Input<M>,
  { addressed = false, ...options }: PageOptions = {},
): CurrentPage<Output<M>> {
  const local = useState<number[]>([]);
  const inAddress = useAddressedTrail();
  const [trail, setTrail] = addressed ? inAddress : local;
  const cursor = trail.at(-1);
  const query = useRead(method, { ...input, cursor }, { ...options, keepPrevious: true });
  return { query, cursor, trail, setTrail };
}

interface PagerProps<Data> {
  label: string;
  page: CurrentPage<Data>;
}

export function Pager({ label, page: { query, cursor, trail, setTrail } }: PagerProps<Continued>): ReactNode {
  const next = query.data?.next ?? null;
  if (trail.length === 0 && next === null) return null;
  return (
    <nav aria-label={label} className="flex shrink-0 items-center justify-end gap-2 px-4 py-2">
      <span className="text-small text-muted tabular-nums">Page {trail.length + 1}</span>
      <Button
        small
        icon={ChevronLeft}
        isDisabled={trail.length === 0}
        onPress={() => setTrail(trail.slice(0, -1))}
      >
        Previous
      </Button>
      <Button
        small
        isDisabled={next === null}
        onPress={() => next !== null && next !== cursor && setTrail([...trail, next])}
      >
        Next
        <ChevronRight />
      </Button>
    </nav>
  );
}

interface PagedListProps<Item> extends PagerProps<Page<Item>> {
  /** Shown in place of an empty first page. A later page keeps its pager, which is the way back. */
  empty?: ReactNode;
  children: (items: Item[]) => ReactNode;
}

/** A page's items above its pager. The items are remounted for each page, which scrolls them to the top. */
export function PagedList<Item>({ label, page, empty, children }: PagedListProps<Item>): ReactNode {
  const { query, cursor } = page;
  if (!query.isSuccess) return <QueryFallback query={query} />;
  if (empty && query.data.items.length === 0 && cursor === undefined) return empty;
  return (
    <>
      <Fragment key={cursor}>{children(query.data.items)}</Fragment>
      <Pager label={label} page={page} />
    </>
  );
}
