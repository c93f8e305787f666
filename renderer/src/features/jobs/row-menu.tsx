import type { Job } from '@lull/core/internal/contract';
import { PanelRight } from 'lucide-react';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { inspect } from '../../navigation/inspected.ts';
import { PointMenu } from '../../ui/menu.tsx';
import type { MenuPoint } from '../../ui/menu.tsx';
import { jobActions } from './job-actions.ts';

export interface OpenRowMenu {
  job: Job;
  at: MenuPoint;
}

/** Under the row's own button. */
export function belowRow(row: Element): MenuPoint {
  const { right, bottom } = row.getBoundingClientRect();
  return { x: right - 8, y: bottom, align: 'end' };
}

export function RowMenu({ job, at, onClose }: OpenRowMenu & { onClose: () => void }): ReactNode {
  // If the list followed the job, another action could slide under the pointer. The engine refuses one that is outdated.
  const [actions] = useState(() => [
    { label: 'Inspect', icon: PanelRight, run: () => inspect(job.id) },
    ...jobActions(job),
  ]);
  return <PointMenu label={`Actions for job ${job.id}`} actions={actions} at={at} onClose={onClose} />;
}
