import type { Job } from '@lull/core/internal/contract';
import { CalendarClock, Folders, Workflow } from 'lucide-react';
import type { ReactNode } from 'react';
import { goTo } from '../../navigation/current-screen.ts';
import { formatMoment } from '../../ui/calendar.ts';
import { Link } from '../../ui/link.tsx';
import { useNow } from '../../ui/time.tsx';

export function BatchLink({ job: { batch } }: { job: Job }): ReactNode {
  if (batch === null) return null;
  return (
    <p className="flex items-center gap-1.5 whitespace-nowrap text-muted">
      <Folders />
      <Link onPress={() => goTo('Batches', { batch })}>{batch}</Link>
    </p>
  );
}

export function WorkflowLink({ job: { workflowId, kind } }: { job: Job }): ReactNode {
  if (workflowId === null) return null;
  return (
    <p className="flex items-center gap-1.5 whitespace-nowrap text-muted">
      <Workflow />
      {kind === 'workflow' ? 'Represents' : 'A step of'}{' '}
      <Link onPress={() => goTo('Workflows', { workflowId })}>workflow {workflowId}</Link>
    </p>
  );
}

/** The schedule and the occurrence that a job came from. */
export function ScheduleLink({ job: { schedule, scheduledFor } }: { job: Job }): ReactNode {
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
