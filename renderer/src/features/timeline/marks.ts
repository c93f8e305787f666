import {
  describeState,
  formatCount,
  formatDuration,
  formatMoment,
  plural,
  REASON_WORDS,
  STATE_WORDS,
} from '@lull/core/internal/contract';
import type { TimelineMark } from '@lull/core/internal/contract';
import type { Shape } from '../../ui/glyph.tsx';
import { shapeOfRun } from '../schedules/run-results.ts';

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

export function shapeOf({ type, state, result, expected }: TimelineMark): Shape {
  if (expected) return 'expected';
  if (type === 'missed' || type === 'upcoming') return type;
  // A job that is no longer kept has no state, and failures are kept longest.
  const known = shapeOfRun({ state: state ?? 'succeeded', result });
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

/** What stands out among several runs. */
function describeNotable({ state, result }: TimelineMark): string | null {
  if (result === 'skipped') return 'all skipped';
  if (result === 'warning') return 'at least one with a warning';
  return state && state !== 'succeeded' ? `at least one ${STATE_WORDS[state].toLowerCase()}` : null;
}

function describeMisses({ count, reason, expected }: TimelineMark): string {
  const missed = count > 1 ? `${formatCount(count)} missed` : 'Missed';
  const why = count === 1 && reason ? `: ${REASON_WORDS[reason].toLowerCase()}` : '';
  return expected ? `${missed} as expected${why}` : missed;
}

function describeRuns(mark: TimelineMark): string {
  const { type, count, state, result, at, lateAt } = mark;
  const late = lateAt && `${formatDuration(Date.parse(lateAt) - Date.parse(at))} late`;
  const hand = type === 'manual' && 'by hand';
  if (count === 1)
    return [state ? describeState({ state, result }) : 'Ran', late, hand].filter(Boolean).join(', ');
  const notable = describeNotable(mark);
  return [plural(count, 'run'), hand, notable || (late && 'at least one late')].filter(Boolean).join(', ');
}

export function describeMark(mark: TimelineMark, now: number, zone?: string): { what: string; when: string } {
  const { type, count, at } = mark;
  const lead = count > 1 ? (mark.shownAt ? 'due around' : 'around') : type === 'manual' ? 'started' : 'due';
  const when = `${lead} ${formatMoment(at, now, zone)}`;
  if (type === 'missed') return { what: describeMisses(mark), when };
  if (type === 'upcoming') return { what: count > 1 ? `${formatCount(count)} upcoming` : 'Upcoming', when };
  return { what: describeRuns(mark), when };
}

/** The index of the position closest to `x`, or -1 when there is none. */
export function nearest(positions: number[], x: number): number {
  const distances = positions.map((position) => Math.abs(position - x));
  return distances.indexOf(Math.min(...distances));
}
