import type { TimelineLane, TimelineMark } from '@lull/core/internal/contract';
import { useMemo, useState } from 'react';
import type { KeyboardEvent, ReactNode } from 'react';
import { goTo } from '../../navigation/current-screen.ts';
import { inspect, useInspected } from '../../navigation/inspected.ts';
import { Glyph, LateArc } from '../../ui/glyph.tsx';
import type { Shape } from '../../ui/glyph.tsx';
import type { Geometry } from './geometry.ts';
import { describeMark, nearest, placeMarks } from './marks.ts';

const TOOLTIP_HALF_PX = 130;

/** Where marks overlap, the one that matters more is on top. */
const LAYERS: Partial<Record<Shape, string>> = {
  failed: 'z-3',
  running: 'z-2',
  pending: 'z-2',
  manual: 'z-1',
  succeeded: 'z-1',
};

function open(schedule: string, { type, jobId, missId }: TimelineMark): void {
  if (type === 'missed') goTo('Missed', { schedule, missId: missId ?? undefined });
  else if (jobId === null) goTo('Schedules', { schedule });
  else inspect(jobId);
}

export function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const { currentTarget: lane, target, key } = event;
  const marks = [...lane.querySelectorAll('button')];
  const index = marks.findIndex((mark) => mark === target);
  const across = (step: number): HTMLElement | undefined => {
    const lanes = [...(lane.closest('ul')?.querySelectorAll('[role=toolbar]:has(button)') ?? [])];
    const others = [...(lanes[lanes.indexOf(lane) + step]?.querySelectorAll('button') ?? [])];
    return others[
      nearest(
        others.map((other) => other.offsetLeft),
        marks[index]?.offsetLeft ?? 0,
      )
    ];
  };
  const moves: Record<string, () => HTMLElement | undefined> = {
    ArrowLeft: () => marks[index - 1],
    ArrowRight: () => marks[index + 1],
    Home: () => marks[0],
    End: () => marks.at(-1),
    ArrowUp: () => across(-1),
    ArrowDown: () => across(1),
  };
  if (!moves[key]) return;
  event.preventDefault();
  moves[key]()?.focus();
}

export function MarkTooltip({
  x,
  width,
  what,
  when,
}: {
  x: number;
  width: number;
  what: string;
  when: string;
}): ReactNode {
  const nearEdge = Math.min(x, width - x) < TOOLTIP_HALF_PX;
  return (
    <div
      role="tooltip"
      style={{ left: x, translate: `${nearEdge ? (-100 * x) / width : -50}%` }}
      className="pointer-events-none absolute bottom-1/2 z-10 mb-4 w-max max-w-80 rounded-md bg-ink px-2 py-1 text-small text-on-fill shadow-md"
    >
      <p className="font-semibold">{what}</p>
      <p className="tabular-nums">{when}</p>
    </div>
  );
}

interface Props {
  lane: TimelineLane;
  geometry: Geometry;
  now: number;
}

/** One tab stop, within which the arrow keys move. */
export function LaneMarks({ lane, geometry: { xOf, width }, now }: Props): ReactNode {
  const marks = useMemo(
    () => placeMarks(lane.marks, xOf).map((placed) => ({ ...placed, ...describeMark(placed.mark, now) })),
    [lane.marks, xOf, now],
  );
  const inspected = useInspected();
  const [visited, setVisited] = useState<string | null>(null);
  const [pointed, setPointed] = useState<string | null>(null);
  const tabStop =
    marks.find(({ key }) => key === visited) ??
    marks.findLast(({ shape }) => shape !== 'upcoming') ??
    marks[0];
  const tooltip = marks.find(({ key }) => key === pointed);

  return (
    <div
      role="toolbar"
      tabIndex={-1}
      aria-label={`Runs of ${lane.schedule}`}
      onKeyDown={moveFocus}
      className="relative h-full outline-none"
    >
      <div className="absolute inset-x-0 top-1/2 h-px -translate-y-1/2 bg-line" />
      <svg aria-hidden className="pointer-events-none absolute top-1/2 h-px w-full overflow-visible">
        {marks.map(({ key, arc }) => arc && <LateArc key={key} {...arc} highlighted={key === pointed} />)}
      </svg>
      {marks.map(({ key, mark, shape, x, arc, what, when }) => (
        <button
          key={key}
          type="button"
          tabIndex={key === tabStop?.key ? 0 : -1}
          aria-label={`${what}, ${when}`}
          aria-current={mark.jobId !== null && mark.jobId === inspected}
          onClick={() => open(lane.schedule, mark)}
          // Not pointerenter: a mark that slides under a resting pointer would replace the focused mark's
          // tooltip.
          onPointerMove={() => setPointed(key)}
          onPointerLeave={() => setPointed((current) => (current === key ? null : current))}
          onFocus={() => {
            setVisited(key);
            setPointed(key);
          }}
          onBlur={() => setPointed(null)}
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
      {tooltip && <MarkTooltip x={tooltip.x} width={width} what={tooltip.what} when={tooltip.when} />}
    </div>
  );
}
