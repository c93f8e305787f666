import { methods, MINUTE } from '@lull/core/internal/contract';
import type { Input, Method, Output } from '@lull/core/internal/contract';
import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query';
import type { UseMutationResult, UseQueryResult } from '@tanstack/react-query';
import { call } from './connection.ts';

interface ReadOptions {
  enabled?: boolean;
  /** Shows the last answer while the one for a new input loads. */
  keepPrevious?: boolean;
  /** Drops the answer once nothing shows it, where an old one would mislead: a dry run, or the start of a form. */
  forget?: boolean;
  /** The answer depends on the time, which passes without a push, so it is read again each minute. */
  ages?: boolean;
}

/** The answer of a method, kept current by push. */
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

/** A method that changes something. What it changed arrives by push, so there is nothing to invalidate. */
export function useAction<M extends Method>(
  method: M,
  handlers: { onSuccess?: (output: Output<M>) => void; onError?: (error: Error) => void } = {},
): UseMutationResult<Output<M>, Error, Input<M>> {
  return useMutation({ mutationFn: (input: Input<M>) => call(method, input), ...handlers });
}
