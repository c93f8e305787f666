import type { Job } from '@lull/core/internal/contract';
import { CalendarClock } from 'lucide-react';
import type { ReactNode } from 'react';
import { goTo } from '../shell/place.ts';
import { formatMoment } from '../ui/calendar.ts';
import { Link } from '../ui/link.tsx';
import { useNow } from '../ui/time.tsx';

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
