import { describeIdleDrain, formatCount, formatPeriod } from '@lull/core/internal/contract';
import type { IdleDrain } from '@lull/core/internal/contract';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { IdleDrainsDialog } from '../idle/idle-drains-dialog.tsx';
import type { Geometry } from './geometry.ts';
import { LaneFrame } from './lane-frame.tsx';
import { LaneToolbar } from './lane-toolbar.tsx';

const MIN_BAR_PX = 6;

interface Props {
  queue: string;
  /** Oldest first. */
  drains: IdleDrain[];
  geometry: Geometry;
  now: number;
  tall: boolean;
}

function lookOf({ stopped, failed }: IdleDrain): string {
  if (stopped === null) return 'h-3.5 bg-active';
  return failed > 0 ? 'z-1 h-6 bg-danger' : 'h-3.5 bg-night';
}

/** A bar for each idle drain of a queue. */
export function IdleLane({ queue, drains, geometry: { xOf, width }, now, tall }: Props): ReactNode {
  const [listing, setListing] = useState<{ highlightedId?: number } | null>(null);
  const bars = drains.map((drain) => {
    const [start, end] = [xOf(drain.from), xOf(drain.stopped ? drain.to : now)];
    return {
      key: drain.id,
      drain,
      x: (start + end) / 2,
      length: Math.max(MIN_BAR_PX, end - start),
      what: describeIdleDrain(drain),
      when: formatPeriod(drain.from, drain.to, now),
    };
  });
  const [completed = 0, failed = 0] = (['completed', 'failed'] as const).map((key) =>
    drains.reduce((sum, drain) => sum + drain[key], 0),
  );
  const totals = `${formatCount(completed)} completed, ${formatCount(failed)} failed`;

  return (
    <LaneFrame
      label={`Idle drains of ${queue}`}
      name={queue}
      subtitle="Work done while idle"
      note={
        failed > 0
          ? { tone: 'danger', text: `${formatCount(failed)} failed` }
          : { tone: 'plain', text: `${formatCount(completed)} completed` }
      }
      totals={totals}
      tall={tall}
      onOpen={() => setListing({})}
    >
      <LaneToolbar label={`Drains of ${queue}`} items={bars} firstStop={bars.at(-1)} width={width}>
        {(buttonProps) =>
          bars.map(({ key, drain, x, length, what, when }) => (
            <button
              key={key}
              {...buttonProps(key)}
              aria-label={`${what} ${when}`}
              onClick={() => setListing({ highlightedId: drain.id })}
              style={{ left: x - length / 2, width: length }}
              className={`absolute top-1/2 -translate-y-1/2 cursor-pointer rounded-xs outline-offset-1 hover:opacity-80 focus-visible:z-4 ${lookOf(drain)}`}
            />
          ))
        }
      </LaneToolbar>
      {listing && <IdleDrainsDialog queue={queue} {...listing} onClose={() => setListing(null)} />}
    </LaneFrame>
  );
}
