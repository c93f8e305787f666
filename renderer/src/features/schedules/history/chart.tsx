import { FIGURE_WORDS, formatFigure } from '@lull/core/internal/contract';
import type { Figure } from '@lull/core/internal/contract';
import { scaleLinear } from 'd3-scale';
import type { ScaleLinear } from 'd3-scale';
import { memo } from 'react';
import type { KeyboardEvent, MouseEvent, ReactNode } from 'react';
import { inspect } from '../../../navigation/inspected.ts';
import { Glyph } from '../../../ui/glyph.tsx';
import { axisLabels, axisTop } from './points.ts';
import type { Point } from './points.ts';

/** With more, the dots would hide the line. */
const MOST_DOTS = 40;
const PAGE = 10;

interface Series {
  figure: Figure;
  points: Point[];
  usual: number | null;
}

/** In percent of the plot, so that it needs no measuring to fit any width. */
function scalesOf({
  figure,
  points,
  usual,
}: Series): { top: number } & Record<'x' | 'y', ScaleLinear<number, number>> {
  const top = axisTop(figure, Math.max(usual ?? 0, ...points.map(({ figures }) => figures[figure] ?? 0)));
  return {
    top,
    x: scaleLinear([0, points.length - 1], [0, 100]).clamp(true),
    y: scaleLinear([0, top], [100, 0]),
  };
}

const Plot = memo(function Plot(series: Series): ReactNode {
  const { figure, points, usual } = series;
  const { x, y } = scalesOf(series);
  const placed = points.map((point, index) => ({
    ...point,
    isMeasured: point.figures[figure] !== null,
    left: x(index),
    top: y(point.figures[figure] ?? 0),
  }));
  const line = placed.filter(({ isOnLine, isMeasured }) => isOnLine && isMeasured);
  return (
    <>
      <svg aria-hidden className="absolute inset-0 size-full overflow-visible">
        <line x2="100%" className="stroke-line" />
        <line x2="100%" y1="100%" y2="100%" className="stroke-edge" />
        {usual !== null && (
          <line
            x2="100%"
            y1={`${y(usual)}%`}
            y2={`${y(usual)}%`}
            strokeDasharray="2 3"
            className="stroke-muted"
          />
        )}
        <svg viewBox="0 0 100 100" preserveAspectRatio="none" overflow="visible">
          <polyline
            points={line.map(({ left, top }) => `${left},${top}`).join(' ')}
            vectorEffect="non-scaling-stroke"
            strokeWidth="1.5"
            strokeLinejoin="round"
            className="fill-none stroke-success-mark"
          />
        </svg>
        {line.length <= MOST_DOTS &&
          line.map(({ key, left, top }) => (
            <circle key={key} cx={`${left}%`} cy={`${top}%`} r="2" className="fill-success-mark" />
          ))}
        {placed
          .filter(({ unusual }) => unusual.includes(figure))
          .map(({ key, left, top, mark }) => (
            <circle
              key={key}
              cx={`${left}%`}
              cy={`${top}%`}
              r={mark ? 8 : 5}
              strokeWidth="1.5"
              className="fill-none stroke-warning-mark"
            />
          ))}
      </svg>
      {placed.map(
        ({ key, mark, left, top }) =>
          mark && (
            <span
              key={key}
              style={{ left: `${left}%`, top: `${top}%` }}
              className="absolute -translate-1/2 scale-80"
            >
              <Glyph shape={mark} />
            </span>
          ),
      )}
    </>
  );
});

function open({ job }: Point): void {
  if (job) inspect(job.id, { run: job.run });
}

interface Props extends Series {
  /** The point that the pointer or the keys are on, in any of the charts. */
  pointed: number | null;
  onPoint: (index: number | null) => void;
}

/** One tab stop, within which the arrow keys move from point to point. */
export function Chart({ pointed, onPoint, ...series }: Props): ReactNode {
  const { figure, points, usual } = series;
  const { x, top } = scalesOf(series);
  const last = points.length - 1;
  const index = pointed ?? last;
  const point = points[index];

  function indexAt({ clientX, currentTarget }: MouseEvent): number {
    const { left, width } = currentTarget.getBoundingClientRect();
    return Math.round(x.invert((100 * (clientX - left)) / width));
  }

  function onKeyDown(event: KeyboardEvent): void {
    const steps: Record<string, number> = {
      ArrowLeft: -1,
      ArrowDown: -1,
      ArrowRight: 1,
      ArrowUp: 1,
      PageDown: -PAGE,
      PageUp: PAGE,
      Home: -last,
      End: last,
    };
    const step = steps[event.key];
    // Alt with an arrow is the browser's Back and Forward.
    if (event.altKey || event.metaKey) return;
    if (step !== undefined) onPoint(Math.max(0, Math.min(last, index + step)));
    else if (event.key === 'Enter' && point) open(point);
    else return;
    event.preventDefault();
  }

  return (
    <figure className="@container grid min-w-0 flex-1 grid-cols-[auto_minmax(0,1fr)] gap-x-2.5 text-small tabular-nums">
      <figcaption className="col-span-2 mb-2.5 flex gap-2">
        <span className="font-medium">{FIGURE_WORDS[figure]}</span>
        {usual !== null && <span className="text-muted">usually {formatFigure(figure, usual)}</span>}
      </figcaption>
      <div aria-hidden className="-my-2 flex min-w-12 flex-col justify-between text-right text-muted">
        <span>{formatFigure(figure, top)}</span>
        <span>0</span>
      </div>
      <div
        role="slider"
        tabIndex={0}
        aria-label={FIGURE_WORDS[figure]}
        aria-valuemin={1}
        aria-valuemax={points.length}
        aria-valuenow={index + 1}
        aria-valuetext={`${point?.words} ${point?.remark}`.trim()}
        onKeyDown={onKeyDown}
        onFocus={() => onPoint(index)}
        onBlur={() => onPoint(null)}
        onPointerMove={(event) => onPoint(indexAt(event))}
        onPointerLeave={({ currentTarget }) => currentTarget.matches(':focus') || onPoint(null)}
        onClick={(event) => {
          const clicked = points[indexAt(event)];
          onPoint(indexAt(event));
          if (clicked) open(clicked);
        }}
        // The pseudo-element lets the pointer reach the halves of the marks that lie outside the plot.
        className={`relative mr-2 h-16 rounded-xs outline-offset-4 before:absolute before:-inset-2 ${point?.job ? 'cursor-pointer' : ''}`}
      >
        {pointed !== null && (
          <span
            style={{ left: `${x(pointed)}%` }}
            className="absolute inset-y-0 w-px -translate-x-1/2 bg-muted"
          />
        )}
        <Plot {...series} />
      </div>
      <div
        aria-hidden
        className="col-start-2 mt-1.5 mr-2 flex justify-between gap-2 whitespace-nowrap text-muted"
      >
        {axisLabels(points).map((label, position) => (
          <span key={position} className="not-first:not-last:@max-xs:hidden">
            {label}
          </span>
        ))}
      </div>
    </figure>
  );
}
