import { BACKUP_FOUND_DAMAGE, codeOf } from '@lull/core/internal/contract';
import { QueryObserver, useQueryClient } from '@tanstack/react-query';
import type { Query } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import { refresh } from '../../data/push.ts';
import { createSharedState } from '../../ui/shared-state.ts';
import { forConsole } from '../../data/hints.ts';

/** The description of the damage that the user chose to repair, while the console's own queries still work. */
export const chosenDamage = createSharedState<string | null>(null);

/** An error from the engine's periodic work. It leaves out the CLI commands. */
export function describeProblem(message: string, code: string | null): string {
  return code === BACKUP_FOUND_DAMAGE.code ? BACKUP_FOUND_DAMAGE.message : forConsole(message);
}

export interface Damage {
  error: unknown;
  /** Repeats the query that failed. */
  retry: () => void;
}

/** Damage may affect only one table, so it is reported until the query that found it has another outcome. */
export function useDamage(): Damage | null {
  const client = useQueryClient();
  const [failure, setFailure] = useState<{ query: Query; error: unknown } | null>(null);

  useEffect(
    () =>
      client.getQueryCache().subscribe((event) => {
        if (event.type !== 'updated' || !['success', 'error'].includes(event.action.type)) return;
        const query = event.query as Query;
        const { error } = query.state;
        const now = codeOf(error) === 'damaged' ? { query, error } : null;
        setFailure((earlier) => (earlier === null || earlier.query === query ? now : earlier));
      }),
    [client],
  );

  // The screen that ran the query is unmounted, and a push refetches only queries that have an observer.
  const query = failure?.query;
  useEffect(() => {
    if (!query) return undefined;
    return new QueryObserver(client, { ...query.options, queryKey: query.queryKey }).subscribe(() => {});
  }, [client, query]);

  return failure && { error: failure.error, retry: () => refresh(client, failure.query.queryKey) };
}
