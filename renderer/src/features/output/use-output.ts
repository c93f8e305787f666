import { LIMITS, methods } from '@lull/core/internal/contract';
import { useQuery } from '@tanstack/react-query';
import type { UseQueryResult } from '@tanstack/react-query';
import { call } from '../../data/connection.ts';
import { OutputLog } from './output-log.ts';
import type { Block } from './output-log.ts';

export interface RunOutput {
  log: OutputLog;
  blocks: Block[];
  offset: number;
  /** The bytes that the output limit removed before they could be read. */
  cut: number;
  more: boolean;
  ended: boolean;
  removed: boolean;
}

/** A run's output. Each push reads only what was added since the last. */
export function useOutput(id: number, runId: number): UseQueryResult<RunOutput> {
  return useQuery({
    queryKey: ['run output', id, runId],
    async queryFn({ client, queryKey, signal }): Promise<RunOutput> {
      let output = client.getQueryData<RunOutput>(queryKey);
      if (output?.ended && !output.more) return output;
      do {
        const { text, cutBytes, nextOffset, more, ended, removed } = await call('jobs.output', {
          id,
          runId,
          offset: output?.offset,
        });
        signal.throwIfAborted();
        const log = output?.log ?? new OutputLog();
        log.append(text, cutBytes);
        const cut = (output?.cut ?? 0) + cutBytes;
        output = { log, blocks: log.blocks(), offset: nextOffset, cut, more, ended, removed };
        // The offset is stored with each chunk, or a read that fails later would append this one twice.
        client.setQueryData(queryKey, output);
      } while (output.more);
      return output;
    },
    meta: { reads: methods['jobs.output'].reads },
    structuralSharing: false,
    gcTime: 0,
  });
}

/** Without a bound, a run that writes faster than it is read would be read for ever. */
const MAX_READ_BYTES = 2 * LIMITS.runOutputBytes;

/** A run's whole stored output, without its escapes. */
export async function readPlainOutput(id: number, runId: number): Promise<string> {
  const log = new OutputLog(Infinity);
  let offset = 0;
  let cutBytes = 0;
  while (offset - cutBytes < MAX_READ_BYTES) {
    const chunk = await call('jobs.output', { id, runId, offset });
    log.append(chunk.text, chunk.cutBytes);
    if (!chunk.more) break;
    offset = chunk.nextOffset;
    cutBytes += chunk.cutBytes;
  }
  return log.text();
}
