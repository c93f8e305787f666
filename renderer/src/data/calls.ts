import { methods, MINUTE } from '@lull/core/internal/contract';
import type { Input, Method, Output } from '@lull/core/internal/contract';
import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query';
import type { UseMutationResult, UseQueryResult } from '@tanstack/react-query';
import { call } from './connection.ts';

export interface ReadOptions {
  enabled?: boolean;
  /** Shows the previous result while the one for a new input loads. */
  keepPrevious?: boolean;
  /** Discards the result on unmount, where a stale one would mislead: a dry run, or a form's initial values. */
  forget?: boolean;
  /** The result depends on the current time, for which there is no push, so it is refetched each minute. */
  ages?: boolean;
}

/** The result of a method, refetched when the engine pushes a topic that the method reads. */
export function useRead<M extends Method>(
  method: M,
  input: Input<M>,
  { enabled = true, keepPrevious = false, forget = false, ages = false }: ReadOptions = {},
): UseQueryResult<Output<M>> {
  return useQuery({
    queryKey: [method, input],
    queryFn: () => call(method, input),
    meta: { reads: methods[method].reads },
    enabled,
    refetchInterval: ages && MINUTE,
    refetchOnWindowFocus: ages && 'always',
    refetchOnMount: ages ? 'always' : true,
    ...(forget && { gcTime: 0 }),
    placeholderData: keepPrevious ? keepPreviousData : undefined,
  });
}

/** A method that changes something. The engine pushes the changed topics, so callers invalidate nothing. */
export function useAction<M extends Method>(
  method: M,
  handlers: {
    onSuccess?: (output: Output<M>, input: Input<M>) => void;
    onError?: (error: Error) => void;
  } = {},
): UseMutationResult<Output<M>, Error, Input<M>> {
  return useMutation({ mutationFn: (input: Input<M>) => call(method, input), ...handlers });
}
