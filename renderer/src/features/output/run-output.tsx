import { formatBytes, OUTPUT_REMOVED } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { CopyButton } from '../../ui/copy-button.tsx';
import { Loaded } from '../../ui/states.tsx';
import { OutputScroller } from './output-scroller.tsx';
import { readPlainOutput, useOutput } from './use-output.ts';

export function RunOutput({ jobId, runId }: { jobId: number; runId: number }): ReactNode {
  const output = useOutput(jobId, runId);

  return (
    <div className="flex min-h-0 flex-1 flex-col bg-sunken">
      <Loaded query={output}>
        {({ blocks, offset, cut, ended, removed }) =>
          blocks.length === 0 ? (
            <p className="px-4 py-3 text-muted">
              {removed ? OUTPUT_REMOVED : ended ? 'This run wrote no output.' : 'No output yet.'}
            </p>
          ) : (
            <>
              <OutputScroller blocks={blocks} />
              <div className="flex h-8 shrink-0 items-center justify-between border-t pr-2 pl-4 text-small text-muted">
                <span className="tabular-nums">
                  {formatBytes(offset)} {ended ? 'written' : 'so far'}
                  {cut > 0 && `, of which ${formatBytes(cut)} was cut`}. {removed && OUTPUT_REMOVED}
                </span>
                <CopyButton noun="output" read={() => readPlainOutput(jobId, runId)} />
              </div>
            </>
          )
        }
      </Loaded>
    </div>
  );
}
