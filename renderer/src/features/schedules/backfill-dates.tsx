import { formatCount, formatMoment, sampleOfBackfill } from '@lull/core/internal/contract';
import type { Output } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { useNow } from '../../ui/time.tsx';

/** The times that a backfill would run. The form around it names their zone. */
export function BackfillDates({
  times,
  zone,
}: Pick<Output<'schedules.backfill'>, 'times' | 'zone'>): ReactNode {
  const now = useNow();
  const { first, between, last } = sampleOfBackfill(times);
  const row = (time: string): ReactNode => (
    <li key={time}>{formatMoment(time, now, zone, { named: false })}</li>
  );
  return (
    <ol
      aria-label="Runs to add"
      // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- the keyboard must be able to scroll it
      tabIndex={0}
      className="h-40 overflow-y-auto rounded-md border bg-sunken px-3 py-1.5 tabular-nums"
    >
      {first.map(row)}
      {between > 0 && <li className="text-muted">{formatCount(between)} more</li>}
      {last.map(row)}
    </ol>
  );
}
