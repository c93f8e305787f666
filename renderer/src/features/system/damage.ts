import { BACKUP_FOUND_DAMAGE, codeOf } from '@lull/core/internal/contract';
import { QueryObserver, useQueryClient } from '@tanstack/react-query';
import type { Query } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import { refresh } from '../../data/push.ts';
import { createSharedState } from '../../ui/shared-state.ts';

/** The damage that the user has asked to deal with, where the console can still read all it shows. */
export const chosenDamage = createSharedState<string | null>(null);

/** An error of the engine's own work, without the command line's advice on damage. */
export function wordProblem(problem: string): string {
  return problem.startsWith(BACKUP_FOUND_DAMAGE) ? BACKUP_FOUND_DAMAGE : problem;
}

export interface Damage {
  error: unknown;
  /** Reads again what could not be read. */
  retry: () => void;
}

/** Damage may lie in one table, so it lasts until the very read that met it has another outcome. */
export function useDamage(): Damage | null {
  const client = useQueryClient();
  const [met, setMet] = useState<{ query: Query; error: unknown } | null>(null);

  useEffect(
    () =>
      client.getQueryCache().subscribe((event) => {
        if (event.type !== 'updated' || !['success', 'error'].includes(event.action.type)) return;
        const query = event.query as Query;
        const { error } = query.state;
        const now = codeOf(error) === 'damaged' ? { query, error } : null;
        setMet((earlier) => (earlier === null || earlier.query === query ? now : earlier));
      }),
    [client],
  );

  // The screen that made the read is gone, and a push repeats only a read that is observed.
  const query = met?.query;
  useEffect(() => {
    if (!query) return undefined;
    return new QueryObserver(client, { ...query.options, queryKey: query.queryKey }).subscribe(() => {});
  }, [client, query]);

  return met && { error: met.error, retry: () => refresh(client, met.query.queryKey) };
}
