import { formatDuration, toIso } from '@lull/core/internal/contract';
import type { Job } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { Elapsed } from '../../ui/time.tsx';

/** How long a run has worked. It counts up only while the run does. */
export function Took({
  activeMs,
  activeAt = null,
}: Pick<Job, 'activeMs'> & Partial<Pick<Job, 'activeAt'>>): ReactNode {
  if (activeMs === null) return null;
  if (activeAt === null) return <span className="tabular-nums">{formatDuration(activeMs)}</span>;
  return <Elapsed from={toIso(Date.parse(activeAt) - activeMs)} />;
}
