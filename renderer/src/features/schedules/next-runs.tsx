import { formatMoment } from '@lull/core/internal/contract';
import type { TimingSummary } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { Relative, useNow } from '../../ui/time.tsx';
import { describeAhead } from './timing-words.ts';

/** How long until a run is due. A `since` timing stays due until it has run, so its time can be past. */
export function DueIn({ time, zone }: { time: string; zone: string }): ReactNode {
  return Date.parse(time) > useNow() ? (
    <Relative time={time} zone={zone} />
  ) : (
    <time dateTime={time}>now</time>
  );
}

interface Props {
  times: string[];
  zone: string;
  /** The event timings to list after the times. */
  events: TimingSummary[];
  timings: TimingSummary[];
  minGapMs: number | null | undefined;
}

export function NextRuns({ times, zone, events, timings, minGapMs }: Props): ReactNode {
  const now = useNow();
  const notes = describeAhead(timings, minGapMs);
  return (
    <>
      {times.length + events.length > 0 && (
        <ol aria-label="Next runs" className="tabular-nums">
          {times.map((time) => (
            <li key={time} className="flex justify-between gap-3 whitespace-nowrap">
              {formatMoment(time, now, zone, { named: false })}{' '}
              <span className="text-muted">
                <DueIn time={time} zone={zone} />
              </span>
            </li>
          ))}
          {events.map(({ text, words }) => (
            <li key={text} className="wrap-anywhere normal-nums not-first:mt-1">
              {words}
            </li>
          ))}
        </ol>
      )}
      {notes.length > 0 && <p className="text-muted">{notes.join(' ')}</p>}
    </>
  );
}
