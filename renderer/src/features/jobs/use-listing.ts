import { codeOf, sumCounts, methods } from '@lull/core/internal/contract';
import type { JobFilter } from '@lull/core/internal/contract';
import { keepPreviousData, useQuery, useQueryClient } from '@tanstack/react-query';
import type { UseQueryResult } from '@tanstack/react-query';
import { useCallback, useMemo, useRef } from 'react';
import { call } from '../../data/connection.ts';
import { refresh } from '../../data/push.ts';
import { freshListing, mergeFrozen, windowAround } from './listing.ts';
import type { Listing, Row } from './listing.ts';

export interface View {
  /** Rows must stay where they are. */
  frozen: boolean;
  /** Indexes of the rows in view, rounded outward. */
  first: number;
  last: number;
}

async function countNewer(filter: JobFilter, upToId: number | undefined): Promise<number> {
  return upToId === undefined ? 0 : sumCounts(await call('jobs.count', { ...filter, afterId: upToId }));
}

async function refetchIfLeft(row: Row): Promise<Row> {
  if (row.status === 'matches') return row;
  try {
    return { job: await call('jobs.get', { id: row.job.id }), status: 'left' };
  } catch (error) {
    if (codeOf(error) === 'not-found') return row;
    throw error;
  }
}

async function readListing(
  filter: JobFilter,
  before: Listing | undefined,
  view: () => View,
): Promise<Listing> {
  const isFrozen = (): boolean => view().frozen && Boolean(before?.rows.length);
  const part = before && isFrozen() ? windowAround(before, view().first) : undefined;
  const page = await call('jobs.list', { ...filter, limit: 200, ...part });
  // The list may have been frozen while the page was being fetched.
  if (!before || !(part || isFrozen())) return freshListing(page);

  const { rows, more, hiddenCount } = mergeFrozen(before, page, part?.upToId);
  const { first, last } = view();
  const inView = await Promise.all(rows.slice(first, last).map(refetchIfLeft));
  const newer = part ? await countNewer(filter, rows[0]?.job.id) : 0;
  return { rows: rows.toSpliced(first, inView.length, ...inView), more, hiddenCount: hiddenCount + newer };
}

/** The jobs that match. A change of `resetKey` reloads the list, even while it is frozen. */
export function useListing(
  filter: JobFilter,
  resetKey: string,
): [UseQueryResult<Listing>, (view: View) => void] {
  const client = useQueryClient();
  const view = useRef<View>({ frozen: false, first: 0, last: 0 });
  const queryKey = useMemo(() => ['job listing', filter, resetKey], [filter, resetKey]);
  const query = useQuery({
    queryKey,
    queryFn: () => readListing(filter, client.getQueryData<Listing>(queryKey), () => view.current),
    meta: { reads: methods['jobs.list'].reads },
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const setView = useCallback(
    (next: View) => {
      const { frozen, first, last } = view.current;
      view.current = next;
      const moved = next.frozen && (first !== next.first || last !== next.last);
      if (moved || (frozen && !next.frozen)) refresh(client, queryKey);
    },
    [client, queryKey],
  );
  return [query, setView];
}
