import { describePassCounts, describePassHook, describePassResult } from '@lull/core/internal/contract';
import type { Batch } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { None } from '../../ui/layout.tsx';
import { Mark } from '../../ui/mark.tsx';
import { Relative } from '../../ui/time.tsx';
import { RESULT_LOOKS, STATE_LOOKS } from '../jobs/state-mark.tsx';

const LOOKS = { ...STATE_LOOKS, ...RESULT_LOOKS };

export function LastPass({ batch }: { batch: Batch }): ReactNode {
  const pass = batch.lastPass;
  if (!pass) return <None />;
  const { result, endedAt, hook } = pass;
  return (
    <>
      <div className="flex flex-wrap items-center gap-x-2">
        <Mark {...LOOKS[result]} label={describePassResult(batch, pass)} />
        <span className="text-muted">
          {describePassCounts(batch, pass)} · <Relative time={endedAt} />
        </span>
      </div>
      {hook && <p className={hook.failure ? 'text-warning' : 'text-muted'}>{describePassHook(hook)}</p>}
      {hook?.tail && (
        <pre className="mt-1 rounded-md bg-sunken px-2 py-1 font-mono text-small wrap-anywhere whitespace-pre-wrap">
          {hook.tail}
        </pre>
      )}
    </>
  );
}
