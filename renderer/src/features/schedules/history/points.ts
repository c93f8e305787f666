import {
  describeFigures,
  describeState,
  describeUnusual,
  formatDay,
  formatClock,
  formatDuration,
  formatMoment,
  HOUR,
  listCounts,
  MINUTE,
  SECOND,
} from '@lull/core/internal/contract';
import type { Figure, Figures, PastDay, ScheduleHistory } from '@lull/core/internal/contract';
import { scaleLinear } from 'd3-scale';

/** A run or a day, as the charts show it. */
export interface Point {
  /** Stays the same as newer points arrive. */
  key: string;
  figures: Figures;
  /** Whether its figures are those of successes, which the line joins. */
  isOnLine: boolean;
  mark: 'failed' | 'warning' | null;
  unusual: Figure[];
  /** For the axis. */
  day: string;
  clock: string | null;
  words: string;
  remark: string;
  /** Null for a day, and once the job has been pruned. */
  job: { id: number; run: number | undefined } | null;
}

/** `1 Mar`, or `1 Mar 2026` in another year, from `2026-03-01`. */
function shortDay(day: string, thisYear: string): string {
  const [, date = '', month = '', year = ''] = new Date(day).toUTCString().split(/,? /);
  return `${Number(date)} ${month}${year === thisYear ? '' : ` ${year}`}`;
}

/** Oldest first. */
export function pointsOfRuns({ runs, zone }: ScheduleHistory, now: number): Point[] {
  const thisYear = formatDay(now, zone).slice(0, 4);
  return runs.toReversed().map((run) => {
    const { jobId, runId, endedAt, result, isJobKept } = run;
    const state = describeState(
      result === 'failed' ? { state: result, result: null } : { state: 'succeeded', result },
    );
    const figures = describeFigures(run);
    return {
      key: `${jobId} ${runId} ${endedAt}`,
      figures: run,
      isOnLine: result !== 'failed',
      mark: result === 'ok' ? null : result,
      unusual: run.unusual.map(({ figure }) => figure),
      day: shortDay(formatDay(endedAt, zone), thisYear),
      clock: formatClock(endedAt, zone),
      words: `${formatMoment(endedAt, now, zone)}: ${state}${figures && ` in ${figures}`}.${isJobKept ? '' : ' Its job is no longer kept.'}`,
      remark: describeUnusual(run),
      job: isJobKept ? { id: jobId, run: runId ?? undefined } : null,
    };
  });
}

function describeDay({ succeeded, failed, longestMs, ...means }: PastDay): string {
  const counts = `${listCounts({ succeeded, failed })}.`;
  const figures = describeFigures(means);
  if (!figures) return counts;
  if (succeeded === 1 || longestMs === null) return `${counts} Took ${figures}.`;
  return `${counts} On average ${figures}. The longest took ${formatDuration(longestMs)}.`;
}

/** Oldest first. */
export function pointsOfDays({ days, zone }: ScheduleHistory, now: number): Point[] {
  const thisYear = formatDay(now, zone).slice(0, 4);
  return days.toReversed().map((past) => {
    const day = shortDay(past.day, thisYear);
    return {
      key: past.day,
      figures: past,
      isOnLine: true,
      mark: past.failed > 0 ? 'failed' : null,
      unusual: [],
      day,
      clock: null,
      words: `${day}: ${describeDay(past)}`,
      remark: '',
      job: null,
    };
  });
}

const TIME_UNITS = [HOUR, MINUTE, SECOND];
const MEMORY_UNITS = [1024 ** 3, 1024 ** 2, 1024];

/** The top of an axis from zero: a round number, in the unit that the figure is read in. */
export function axisTop(figure: Figure, largest: number): number {
  const unit = (figure === 'peakBytes' ? MEMORY_UNITS : TIME_UNITS).find((each) => largest >= each) ?? 1;
  const [, top = 1] = scaleLinear([0, Math.max(1, largest / unit)], [0, 1])
    .nice(4)
    .domain();
  return top * unit;
}

/** The first, the middle and the last point, each by its day, or by its time if that is the first's day. */
export function axisLabels(points: Point[]): string[] {
  const middle = points.length >= 7 ? [Math.round((points.length - 1) / 2)] : [];
  const shown = [0, ...middle, points.length - 1].flatMap((index) => points[index] ?? []);
  const repeatsDay = new Set(shown.map(({ day }) => day)).size < shown.length;
  return shown.map(({ day, clock }, index) => {
    if (!repeatsDay || clock === null) return day;
    // The middle label is hidden in a narrow chart, so the last cannot rely on it.
    return index > 0 && shown[0]?.day === day ? clock : `${day}, ${clock}`;
  });
}
