import { describeUnusual } from '@lull/core/internal/contract';
import type { JobDetail } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { useRead } from '../../data/calls.ts';

/** A remark on a schedule's job whose figures are far from that schedule's usual ones. */
export function UnusualRun({ job: { id, schedule, finishedAt } }: { job: JobDetail }): ReactNode {
  const enabled = schedule !== null && finishedAt !== null;
  const run = useRead('schedules.pastRun', { id }, { enabled }).data;
  const remark = enabled && run && describeUnusual(run);
  return remark && <p className="text-warning">{remark}</p>;
}
