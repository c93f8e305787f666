import type { ReactNode } from 'react';
import { formatMoment } from '../../ui/calendar.ts';
import { Relative, useNow } from '../../ui/time.tsx';

export function NextRuns({ times, zone }: { times: string[]; zone: string }): ReactNode {
  const now = useNow();
  if (times.length === 0) return null;
  return (
    <ol aria-label="Next runs" className="tabular-nums">
      {times.map((time) => (
        <li key={time} className="flex justify-between gap-3 whitespace-nowrap">
          {formatMoment(time, now, zone)}{' '}
          <span className="text-muted">
            <Relative time={time} />
          </span>
        </li>
      ))}
    </ol>
  );
}
