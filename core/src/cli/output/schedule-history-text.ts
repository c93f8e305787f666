import {
  describeFigures,
  describeSlowdown,
  describeUnusual,
  formatCount,
  formatFigure,
  formatTime,
  MEASURED_WORDS,
  type Figure,
  type Figures,
  type ScheduleHistory,
  type ScheduleTrend,
} from '../../contract/index.ts';
import { fields, stateCell, table, type Column } from './printing.ts';

const figureCell = (name: Figure, value: number | null): string =>
  value === null ? '' : formatFigure(name, value);

const FIGURE_COLUMNS: Column<Figures>[] = [
  { title: 'TOOK', cell: (of) => figureCell('durationMs', of.durationMs), align: 'right' },
  { title: 'CPU', cell: (of) => figureCell('cpuMs', of.cpuMs), align: 'right' },
  { title: 'MEMORY', cell: (of) => figureCell('peakBytes', of.peakBytes), align: 'right' },
];

/** An older engine sends no figures. */
export function trendFields({ usual, slowdown }: Partial<ScheduleTrend>): [string, string | null][] {
  return [
    ['Usually', usual ? describeFigures(usual) : null],
    ['Slowed', slowdown ? describeSlowdown(slowdown) : null],
  ];
}

export function runTable(runs: ScheduleHistory['runs'], zone: string): string {
  return table(runs, [
    { title: 'JOB', cell: ({ jobId }) => String(jobId), align: 'right' },
    { title: 'ENDED', cell: ({ endedAt }) => formatTime(endedAt, zone) },
    {
      title: 'RESULT',
      cell: ({ result }) => (result === 'failed' ? stateCell(result, null) : stateCell('succeeded', result)),
    },
    ...FIGURE_COLUMNS,
    { title: '', cell: (run) => ({ text: describeUnusual(run), colour: 'yellow' }), shrinks: true },
  ]);
}

export function dayTable(days: ScheduleHistory['days']): string {
  return table(days, [
    { title: 'DAY', cell: ({ day }) => day },
    { title: 'SUCCEEDED', cell: ({ succeeded }) => formatCount(succeeded), align: 'right' },
    {
      title: 'FAILED',
      cell: ({ failed }) => (failed > 0 ? { text: formatCount(failed), colour: 'red' } : '0'),
      align: 'right',
    },
    ...FIGURE_COLUMNS,
    { title: 'LONGEST', cell: ({ longestMs }) => figureCell('durationMs', longestMs), align: 'right' },
  ]);
}

export function describeHistory(history: ScheduleHistory): string {
  const { schedule, zone, lastRun } = history;
  return fields([
    ['Schedule', schedule],
    ...trendFields(history),
    ['Zone', zone],
    ['Note', lastRun && MEASURED_WORDS[lastRun.measured]],
  ]);
}
