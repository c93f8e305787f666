import { formatCount } from '@lull/core/internal/contract';
import type { Batch } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { useRead } from '../../data/calls.ts';

const NAMED = 8;

/** The list of jobs has the newest first, so the running ones are far down in it. */
export function RunningFiles({ batch: { name, tally } }: { batch: Batch }): ReactNode {
  const jobs = useRead('jobs.list', { batch: name, countedAs: 'running', limit: NAMED }).data?.items ?? [];
  const names = jobs.filter(({ waitingFor }) => !waitingFor).map((job) => job.name);
  if (tally.running === 0 || names.length === 0) return null;
  const more = tally.running > names.length ? ` and ${formatCount(tally.running - names.length)} more` : '';
  const text = `Now: ${names.toReversed().join(', ')}${more}`;
  return (
    <p title={text} className="min-w-0 flex-1 truncate text-right">
      {text}
    </p>
  );
}
