import { codeOf } from '@lull/core/internal/contract';
import type { Topic } from '@lull/core/internal/contract';
import { QueryClient } from '@tanstack/react-query';
import type { Query, QueryFunctionContext, QueryKey } from '@tanstack/react-query';

declare module '@tanstack/react-query' {
  interface Register {
    queryMeta: { reads: readonly Topic[] };
  }
}

/** Queries that went out of date while they were being fetched. */
const staleWhileFetching = new WeakSet<Query>();

const STATUS_KEY = ['status', {}];

export const isUnreachable = (error: unknown): boolean => codeOf(error) === 'unavailable';

/**
 * While the engine is away, a query keeps its last result. An error would unmount the screen, with its scroll
 * position and its forms. The status does fail, which tells the user.
 */
async function keepWhileAway<Data>(
  fetch: (context: QueryFunctionContext<QueryKey, never>) => Data | Promise<Data>,
  context: QueryFunctionContext<QueryKey, never>,
): Promise<Data> {
  const { client, queryKey } = context;
  try {
    return await fetch(context);
  } catch (error) {
    const last = client.getQueryData<Data>(queryKey);
    if (last === undefined || !isUnreachable(error) || queryKey[0] === STATUS_KEY[0]) throw error;
    // A share or a Redis server can be unavailable too, and that is the query's own error.
    const isAway = await client
      .refetchQueries({ queryKey: STATUS_KEY }, { cancelRefetch: false, throwOnError: true })
      .then(() => false, isUnreachable);
    if (!isAway) throw error;
    return last;
  }
}

export function createQueryClient(): QueryClient {
  // In its default mode react-query pauses while the machine is offline, though the engine is local.
  const networkMode = 'always';
  const client = new QueryClient({
    defaultOptions: {
      queries: { networkMode, staleTime: Infinity, gcTime: 30_000, retry: false, persister: keepWhileAway },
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
