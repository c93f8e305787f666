import type { Topic } from '@lull/core/internal/contract';
import { QueryClient } from '@tanstack/react-query';
import type { Query, QueryKey } from '@tanstack/react-query';

declare module '@tanstack/react-query' {
  interface Register {
    queryMeta: { reads: readonly Topic[] };
  }
}

/** Queries that went out of date while they were being fetched. */
const staleWhileFetching = new WeakSet<Query>();

export function createQueryClient(): QueryClient {
  // In its default mode react-query pauses while the machine is offline, though the engine is local.
  const networkMode = 'always';
  const client = new QueryClient({
    defaultOptions: {
      queries: { networkMode, staleTime: Infinity, gcTime: 30_000, retry: false },
      mutations: { networkMode },
    },
  });
  client.getQueryCache().subscribe(({ query }) => {
    if (query.state.fetchStatus !== 'idle' || !staleWhileFetching.delete(query)) return;
    // The fetch that just ended is still being cleaned up, and an immediate refetch would be merged with it.
    setTimeout(() => refresh(client, query.queryKey));
  });
  return client;
}

/**
 * Refetches a query, after the fetch in progress if there is one. Cancelling that fetch would starve a slow
 * query under a stream of pushes, and joining it would miss the change.
 */
export function refresh(client: QueryClient, queryKey: QueryKey): void {
  const query = client.getQueryCache().find({ queryKey });
  if (query?.state.fetchStatus === 'fetching') staleWhileFetching.add(query);
  else void client.invalidateQueries({ queryKey, exact: true });
}

export function invalidateTopics(client: QueryClient, topics: Topic[] | 'all'): void {
  for (const query of client.getQueryCache().getAll()) {
    if (topics === 'all' || query.meta?.reads.some((topic) => topics.includes(topic))) {
      refresh(client, query.queryKey);
    }
  }
}
