import type { TimelineLane, TimelineMark } from '@lull/core/internal/contract';
import { useMemo } from 'react';
import type { ReactNode } from 'react';
import { goTo } from '../../navigation/current-screen.ts';
import { inspect, useInspected } from '../../navigation/inspected.ts';
import { Glyph, LateArc } from '../../ui/glyph.tsx';
import type { Shape } from '../../ui/glyph.tsx';
import type { Geometry } from './geometry.ts';
import { LaneToolbar } from './lane-toolbar.tsx';
import { describeLaneWait, WAITING_LINE } from './lane-wait.ts';
import { describeMark, placeMarks } from './marks.ts';

/** Where marks overlap, the one that matters more is on top. */
const LAYERS: Partial<Record<Shape, string>> = {
  failed: 'z-3',
  warning: 'z-2',
  running: 'z-2',
  pending: 'z-2',
  manual: 'z-1',
  succeeded: 'z-1',
};

/** Clears a mark that sits on the line at the current time. */
const WAIT_INSET_PX = 10;

function open(schedule: string, { type, jobId, missId }: TimelineMark): void {
  if (type === 'missed') goTo('Missed', { schedule, view: 'all', missId: missId ?? undefined });
  else if (jobId === null) goTo('Schedules', { schedule });
  else inspect(jobId);
}

interface Props {
  lane: TimelineLane;
  geometry: Geometry;
  now: number;
}

export function LaneMarks({ lane, geometry: { xOf, width }, now }: Props): ReactNode {
  const marks = useMemo(
    () =>
      placeMarks(lane.marks, xOf).map((placed) => ({
        ...placed,
        ...describeMark(placed.mark, now, lane.zone),
      })),
    [lane.marks, lane.zone, xOf, now],
  );
  const inspected = useInspected();
  const firstStop = marks.findLast(({ shape }) => shape !== 'upcoming') ?? marks[0];
  const wait = describeLaneWait(lane);
  const nowX = xOf(now);
  const waiting = wait && { ...wait, key: 'wait', x: (nowX + width) / 2 };
  const items = waiting ? [...marks, waiting] : marks;

  return (
    <LaneToolbar
      label={`Runs of ${lane.schedule}`}
      items={items}
      firstStop={firstStop ?? items[0]}
      width={width}
    >
      {(buttonProps, pointed) => (
        <>
          {waiting && (
            <div
              style={{ left: nowX }}
              className={`absolute top-1/2 right-0 -translate-y-1/2 ${WAITING_LINE}`}
            />
          )}
          <svg aria-hidden className="pointer-events-none absolute top-1/2 h-px w-full overflow-visible">
            {marks.map(({ key, arc }) => arc && <LateArc key={key} {...arc} highlighted={key === pointed} />)}
          </svg>
          {marks.map(({ key, mark, shape, x, arc, what, when }) => (
            <button
              key={key}
              {...buttonProps(key)}
              aria-label={`${what}, ${when}`}
              aria-current={mark.jobId !== null && mark.jobId === inspected}
              onClick={() => open(lane.schedule, mark)}
              style={{ left: x - 5 }}
              className={`group absolute top-1/2 -mt-3 flex h-6 w-2.5 cursor-pointer items-center justify-center outline-none focus-visible:z-4 aria-[current=true]:z-4 ${LAYERS[shape] ?? ''}`}
            >
              <span className="pointer-events-none rounded-full p-px outline-active group-hover:bg-ink/10 group-focus-visible:outline-2 group-aria-[current=true]:ring-[1.5px] group-aria-[current=true]:ring-ink">
                <Glyph shape={shape} several={mark.count > 1} />
              </span>
              {/* Runs that caught up together hide each other, so each can also be pressed where it was due. */}
              {arc && arc.from < x && (
                <span style={{ left: arc.from - x }} className="absolute top-0 h-3 w-2.5" />
              )}
            </button>
          ))}
          {waiting && (
            <button
              {...buttonProps(waiting.key)}
              aria-label={`${waiting.what}. ${waiting.when}`}
              onClick={() => goTo('Schedules', { schedule: lane.schedule })}
              style={{ left: nowX + WAIT_INSET_PX, maxWidth: width - nowX - WAIT_INSET_PX }}
              className="absolute top-1/2 mt-1 cursor-pointer truncate rounded-xs text-small leading-4 text-muted hover:text-ink"
            >
              {waiting.what}
            </button>
          )}
        </>
      )}
    </LaneToolbar>
  );
}
