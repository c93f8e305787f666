import { useRead } from '../../data/calls.ts';

/** How many running jobs are paused, for whatever cause, in one queue or in all. */
export function useYielded(): (queue?: string) => number {
  const yielded = useRead('activity', {}).data?.yielded ?? [];
  return (queue) =>
    yielded.reduce((sum, each) => sum + ((queue ?? each.queue) === each.queue ? each.jobs : 0), 0);
}
