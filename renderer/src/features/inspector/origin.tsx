import type { Job } from '@lull/core/internal/contract';
import { CalendarClock, Folders, Workflow } from 'lucide-react';
import type { ReactNode } from 'react';
import { goTo } from '../../navigation/place.ts';
import { formatMoment } from '../../ui/calendar.ts';
import { Link } from '../../ui/link.tsx';
import { useNow } from '../../ui/time.tsx';

export function BatchOrigin({ job: { batch } }: { job: Job }): ReactNode {
  if (batch === null) return null;
  return (
    <p className="flex items-center gap-1.5 whitespace-nowrap text-muted">
      <Folders />
      <Link onPress={() => goTo('Batches', { batch })}>{batch}</Link>
    </p>
  );
}

export function WorkflowOrigin({ job: { workflowId, kind } }: { job: Job }): ReactNode {
  if (workflowId === null) return null;
  return (
    <p className="flex items-center gap-1.5 whitespace-nowrap text-muted">
      <Workflow />
      {kind === 'workflow' ? 'Stands for' : 'A step of'}{' '}
      <Link onPress={() => goTo('Workflows', { workflowId })}>workflow {workflowId}</Link>
    </p>
  );
}

/** The schedule and the occurrence that a job came from. */
export function Origin({ job: { schedule, scheduledFor } }: { job: Job }): ReactNode {
  const now = useNow();
  if (schedule === null) return null;
  return (
    <p className="flex items-center gap-1.5 whitespace-nowrap text-muted">
      <CalendarClock />
      <Link onPress={() => goTo('Schedules', { schedule })}>{schedule}</Link>{' '}
      {scheduledFor ? `due ${formatMoment(scheduledFor, now)}` : 'run by hand'}
    </p>
  );
}
