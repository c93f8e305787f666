import { formatHours, formatMoment, parseHours, warnAboutHours } from '@lull/core/internal/contract';
import type { HoursRange, Output } from '@lull/core/internal/contract';
import { Clock } from 'lucide-react';
import type { ReactNode } from 'react';
import { useRead } from '../../data/calls.ts';
import { useNow } from '../../ui/time.tsx';
import { Warnings } from '../../ui/warnings.tsx';
import { describeLength } from './hours-words.ts';

function readRange(text: string): HoursRange | undefined {
  try {
    return parseHours(text);
  } catch {
    // It may be half typed. Saving says what is wrong with it.
    return undefined;
  }
}

function describeNext(
  { hoursOpenAt, hoursCloseAt, zone }: Output<'queues.previewHours'>,
  now: number,
): string {
  if (!hoursCloseAt) return 'These hours never close.';
  const closing = `${formatMoment(hoursCloseAt, now, zone, { named: false })} (${zone})`;
  if (!hoursOpenAt) return `Open now, until ${closing}.`;
  return `Next open from ${formatMoment(hoursOpenAt, now, zone, { named: false })} until ${closing}.`;
}

/** What the hours mean as typed. It has a line for each range, so that a half-typed one does not move the buttons below. */
export function HoursPreview({ hours }: { hours: string[] }): ReactNode {
  const now = useNow();
  const ranges = hours.map(readRange);
  const understood = ranges.flatMap((range) => (range ? formatHours(range) : []));
  const enabled = understood.length === hours.length;
  const next = useRead(
    'queues.previewHours',
    { hours: understood },
    { enabled, keepPrevious: true, ages: true },
  );
  return (
    <section aria-label="Preview of the hours" className="flex flex-col gap-2">
      <div className="flex gap-1.5 text-small text-muted">
        <Clock className="mt-px p-px" />
        <div className="min-w-0 *:min-h-lh *:truncate">
          {ranges.map((range, index) => (
            <p key={index}>
              {range ? (
                <>
                  <span className="text-ink">{formatHours(range)}</span> {describeLength(range)}.
                </>
              ) : (
                'Waiting for days, times or both.'
              )}
            </p>
          ))}
          <p>{enabled && next.data && describeNext(next.data, now)}</p>
        </div>
      </div>
      <Warnings warnings={warnAboutHours([...new Set(understood)])} />
    </section>
  );
}
