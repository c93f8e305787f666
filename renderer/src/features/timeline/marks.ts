import { formatCount, formatDuration, plural, STATE_WORDS } from '@lull/core/internal/contract';
import type { TimelineMark } from '@lull/core/internal/contract';
import { formatMoment } from '../../ui/calendar.ts';
import type { Shape } from '../../ui/glyph.tsx';

export interface PlacedMark {
  key: string;
  mark: TimelineMark;
  shape: Shape;
  x: number;
  /** From when a late run was due to when it started. */
  arc: { from: number; to: number } | null;
}

/** A shorter arc would be hidden by the mark at its end. */
const MIN_ARC_PX = 7;

export function shapeOf({ type, state }: TimelineMark): Shape {
  if (type === 'missed' || type === 'upcoming') return type;
  // A job that is no longer kept has no state, and failures are kept longest.
  const known = state ?? 'succeeded';
  return type === 'manual' && known === 'succeeded' ? 'manual' : known;
}

/** From left to right. A single late run, or one due before the span, is placed where it ran. Others are at their due time. */
export function placeMarks(marks: TimelineMark[], xOf: (time: string) => number): PlacedMark[] {
  return marks
    .map((mark): PlacedMark => {
      const due = xOf(mark.at);
      const started = xOf(mark.shownAt ?? mark.lateAt ?? mark.at);
      const arc = started - due >= MIN_ARC_PX ? { from: due, to: started } : null;
      return {
        key: `${mark.type} ${mark.jobId ?? mark.at}`,
        mark,
        shape: shapeOf(mark),
        x: mark.shownAt || (arc && mark.count === 1) ? started : due,
        arc,
      };
    })
    .toSorted((a, b) => a.x - b.x || a.mark.at.localeCompare(b.mark.at));
}

function describeRuns({ type, count, state, at, lateAt }: TimelineMark): string {
  const late = lateAt && `${formatDuration(Date.parse(lateAt) - Date.parse(at))} late`;
  const hand = type === 'manual' && 'by hand';
  if (count === 1) return [state ? STATE_WORDS[state] : 'Ran', late, hand].filter(Boolean).join(', ');
  const notable = state && state !== 'succeeded' && `at least one ${STATE_WORDS[state].toLowerCase()}`;
  return [plural(count, 'run'), hand, notable || (late && 'at least one late')].filter(Boolean).join(', ');
}

export function describeMark(mark: TimelineMark, now: number): { what: string; when: string } {
  const { type, count, at } = mark;
  const lead = count > 1 ? (mark.shownAt ? 'due around' : 'around') : type === 'manual' ? 'started' : 'due';
  const when = `${lead} ${formatMoment(at, now)}`;
  if (type === 'missed') return { what: count > 1 ? `${formatCount(count)} missed` : 'Missed', when };
  if (type === 'upcoming') return { what: count > 1 ? `${formatCount(count)} upcoming` : 'Upcoming', when };
  return { what: describeRuns(mark), when };
}

/** The index of the position closest to `x`, or -1 when there is none. */
export function nearest(positions: number[], x: number): number {
  const distances = positions.map((position) => Math.abs(position - x));
  return distances.indexOf(Math.min(...distances));
}
