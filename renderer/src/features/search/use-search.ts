import { sumCoverage } from '@lull/core/internal/contract';
import type { Input, MatchingRun, SearchCoverage } from '@lull/core/internal/contract';
import { useInfiniteQuery } from '@tanstack/react-query';
import { useEffect, useMemo, useState } from 'react';
import { call } from '../../data/connection.ts';

export type SearchQuery = Omit<Input<'output.search'>, 'cursor' | 'limit' | 'perRun'>;

/** The inspector steps through the rest, and one noisy run does not bury the others. */
const LINES_PER_RUN = 5;
/** The search pauses each time that it has found about this many. */
const LINES_PER_STRETCH = 200;

export interface Search {
  runs: MatchingRun[];
  searched: SearchCoverage;
  state: 'searching' | 'paused' | 'finished';
  error: Error | null;
  goOn: () => void;
}

/**
 * Reads one page after another, and stops when the caller unmounts. It is not refreshed by pushes, since that would
 * read all output again and move the rows. A new `round` searches again.
 */
export function useSearch(query: SearchQuery, round: number): Search {
  const [wanted, setWanted] = useState(LINES_PER_STRETCH);
  const { data, error, isFetching, hasNextPage, fetchNextPage } = useInfiniteQuery({
    queryKey: ['output search', query, round],
    queryFn: ({ pageParam: cursor }) =>
      call('output.search', { ...query, perRun: LINES_PER_RUN, limit: LINES_PER_STRETCH, cursor }),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: ({ next }) => next,
    gcTime: 0,
  });
  const runs = useMemo(() => data?.pages.flatMap(({ items }) => items) ?? [], [data]);
  const found = runs.reduce((sum, { lines }) => sum + lines.length, 0);
  const wantsMore = hasNextPage && found < wanted && !error;
  const pages = data?.pages.length;
  useEffect(() => {
    if (pages && wantsMore && !isFetching) void fetchNextPage();
  }, [pages, wantsMore, isFetching, fetchNextPage]);

  return {
    runs,
    searched: sumCoverage(data?.pages.map(({ searched }) => searched) ?? []),
    state: isFetching || wantsMore ? 'searching' : hasNextPage || error ? 'paused' : 'finished',
    error,
    goOn() {
      setWanted(found + LINES_PER_STRETCH);
      if (error) void fetchNextPage();
    },
  };
}
