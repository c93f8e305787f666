import { describeReplaced, formatMoment } from '@lull/core/internal/contract';
import type { JobDetail } from '@lull/core/internal/contract';
import { CalendarClock, Folders, Workflow } from 'lucide-react';
import type { ReactNode } from 'react';
import { goTo } from '../../navigation/current-screen.ts';
import { Link } from '../../ui/link.tsx';
import { useNow } from '../../ui/time.tsx';

const LINE = 'flex items-center gap-1.5 whitespace-nowrap text-muted';

/** The schedule and occurrence, the batch and the workflow that a job came from. */
export function SourceLinks({ job }: { job: JobDetail }): ReactNode {
  const { schedule, scheduledFor, batch, workflowId, kind } = job;
  const now = useNow();
  return (
    <>
      {schedule !== null && (
        <p className={`${LINE} flex-wrap gap-y-0`}>
          <CalendarClock />
          <Link onPress={() => goTo('Schedules', { schedule })}>{schedule}</Link>{' '}
          <span>{scheduledFor ? `due ${formatMoment(scheduledFor, now, job.zone)}` : 'run by hand'}</span>
        </p>
      )}
      {batch !== null && (
        <p className={LINE}>
          <Folders />
          <Link onPress={() => goTo('Batches', { batch })}>{batch}</Link>{' '}
          {job.replaced && <span className="truncate">{describeReplaced(job)}</span>}
        </p>
      )}
      {workflowId !== null && (
        <p className={LINE}>
          <Workflow />
          {kind === 'workflow' ? 'Represents' : 'A step of'}{' '}
          <Link onPress={() => goTo('Workflows', { workflowId })}>workflow {workflowId}</Link>
        </p>
      )}
    </>
  );
}
