import type { Remote } from '@lull/core/internal/contract';
import { useRead } from '../../data/calls.ts';

/** The Redis connections of one queue, or of all queues. */
export function useRemotes(): (queue?: string | null) => Remote[] {
  const remotes = useRead('remotes.list', {}).data ?? [];
  return (queue) => remotes.filter((remote) => (queue ?? remote.queue) === remote.queue);
}

export const isDown = ({ state }: Remote): boolean => state === 'down';

export const keyOf = ({ queue, url }: Remote): string => `${url} ${queue}`;
