import { LullError, MAX_READ_BYTES, methods, OUTPUT_REMOVED } from '@lull/core/internal/contract';
import type { Output } from '@lull/core/internal/contract';
import { useQuery } from '@tanstack/react-query';
import type { UseQueryResult } from '@tanstack/react-query';
import { call } from '../../data/connection.ts';
import { OutputLog } from './output-log.ts';
import type { Block } from './output-log.ts';

export interface RunOutput extends Omit<Output<'jobs.output'>, 'text' | 'cutBytes'> {
  log: OutputLog;
  blocks: Block[];
  readBytes: number;
}

async function readMore(
  id: number,
  runId: number,
  before?: RunOutput,
  signal?: AbortSignal,
): Promise<RunOutput> {
  const offset = before?.nextOffset ?? 0;
  const { text, cutBytes, ...chunk } = await call('jobs.output', { id, runId, offset });
  signal?.throwIfAborted();
  const log = before?.log ?? new OutputLog();
  log.append(text, cutBytes);
  const readBytes = (before?.readBytes ?? 0) + chunk.nextOffset - offset - cutBytes;
  return { ...chunk, log, blocks: log.blocks(), readBytes };
}

async function readStored(id: number, runId: number, signal?: AbortSignal): Promise<RunOutput> {
  let output: RunOutput | undefined;
  do output = await readMore(id, runId, output, signal);
  while (output.more && output.readBytes < MAX_READ_BYTES);
  return output;
}

/** A run's output. Each push reads only what was added since the last. */
export function useOutput(id: number, runId: number): UseQueryResult<RunOutput> {
  return useQuery({
    queryKey: ['run output', id, runId],
    async queryFn({ client, queryKey, signal }): Promise<RunOutput> {
      let output = client.getQueryData<RunOutput>(queryKey);
      while (!output?.ended || output.more) {
        output = await readMore(id, runId, output, signal);
        // The offset is stored with each chunk, or a read that fails later would append this one twice.
        client.setQueryData(queryKey, output);
        if (!output.more) break;
      }
      // Lines that were watched and have since been cut would give the later ones other numbers than anywhere else.
      const isOutdated = output.ended && output.keptBytes > 0 && output.readBytes > output.keptBytes;
      return isOutdated ? readStored(id, runId, signal) : output;
    },
    meta: { reads: methods['jobs.output'].reads },
    structuralSharing: false,
    gcTime: 0,
  });
}

/** A run's whole stored output, without its escapes. */
export async function readPlainOutput(id: number, runId: number): Promise<string> {
  const { log, removed } = await readStored(id, runId);
  if (removed) throw new LullError('not-found', OUTPUT_REMOVED);
  return log.text();
}
