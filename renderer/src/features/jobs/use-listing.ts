import { codeOf, countJobs, methods } from '@lull/core/internal/contract';
import type { JobFilter } from '@lull/core/internal/contract';
import { keepPreviousData, useQuery, useQueryClient } from '@tanstack/react-query';
import type { UseQueryResult } from '@tanstack/react-query';
import { useCallback, useMemo, useRef } from 'react';
import { call } from '../../data/connection.ts';
import { refresh } from '../../data/push.ts';
import { freshListing, mergeHeld, windowAround } from './listing.ts';
import type { Listing, Row } from './listing.ts';

export interface View {
  /** Rows must stay where they are. */
  held: boolean;
  /** Indexes of the rows in view, rounded outward. */
  first: number;
  last: number;
}

async function countNewer(filter: JobFilter, upToId: number | undefined): Promise<number> {
  const [newest] = (await call('jobs.list', { ...filter, limit: 1 })).items;
  if (!newest || upToId === undefined || newest.id <= upToId) return 0;
  const [all, older] = await Promise.all([
    call('jobs.count', filter),
    call('jobs.count', { ...filter, upToId }),
  ]);
  return Math.max(1, countJobs(all, filter.states) - countJobs(older, filter.states));
}

async function follow(row: Row): Promise<Row> {
  if (row.standing === 'matches') return row;
  try {
    return { job: await call('jobs.get', { id: row.job.id }), standing: 'left' };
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
  const isHeld = (): boolean => view().held && Boolean(before?.rows.length);
  const part = before && isHeld() ? windowAround(before, view().first) : undefined;
  const page = await call('jobs.list', { ...filter, limit: 200, ...part });
  // A hold may have begun while the page was on its way.
  if (!before || !(part || isHeld())) return freshListing(page);

  const { rows, more, withheld } = mergeHeld(before, page, part?.upToId);
  const { first, last } = view();
  const inView = await Promise.all(rows.slice(first, last).map(follow));
  const newer = part ? await countNewer(filter, rows[0]?.job.id) : 0;
  return { rows: rows.toSpliced(first, inView.length, ...inView), more, withheld: withheld + newer };
}

/** The jobs that match. A change of `edition` starts the list afresh, also while it is held. */
export function useListing(
  filter: JobFilter,
  edition: string,
): [UseQueryResult<Listing>, (view: View) => void] {
  const client = useQueryClient();
  const view = useRef<View>({ held: false, first: 0, last: 0 });
  const queryKey = useMemo(() => ['job listing', filter, edition], [filter, edition]);
  const query = useQuery({
    queryKey,
    queryFn: () => readListing(filter, client.getQueryData<Listing>(queryKey), () => view.current),
    meta: { reads: methods['jobs.list'].reads },
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const setView = useCallback(
    (next: View) => {
      const { held, first, last } = view.current;
      view.current = next;
      const moved = next.held && (first !== next.first || last !== next.last);
      if (moved || (held && !next.held)) refresh(client, queryKey);
    },
    [client, queryKey],
  );
  return [query, setView];
}
