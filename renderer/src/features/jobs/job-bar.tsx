import { describeProgress } from '@lull/core/internal/contract';
import type { Job } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { Bar } from '../../ui/bar.tsx';

/** How far a running job says it is. Nothing, unless it has reported a total. */
export function JobBar({ job, className }: { job: Job; className: string }): ReactNode {
  const { state, progress, paused, name } = job;
  if (state !== 'running' || !progress?.total) return null;
  return (
    <div className={className}>
      <Bar
        label={`Progress of ${name}`}
        done={progress.done}
        total={progress.total}
        valueLabel={describeProgress(progress)}
        fill={paused ? 'bg-muted' : 'bg-active'}
      />
    </div>
  );
}
