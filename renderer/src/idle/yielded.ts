import { useRead } from '../data/calls.ts';

/** A job that has yielded still counts as running, so counts alone would call halted work running. */
export function useAllYielded(): boolean {
  return useRead('activity', {}).data?.type === 'waiting';
}
