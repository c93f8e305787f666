import { z } from 'zod';
import { formatDuration } from '../format/duration.ts';
import { formatMemory } from '../format/size.ts';
import { count, id, time } from '../protocol/schemas.ts';

export const figure = z.enum(['durationMs', 'cpuMs', 'peakBytes']);
export type Figure = z.infer<typeof figure>;

/** Each is null where it was not measured. */
const figures = z.object({
  durationMs: count.nullable(),
  cpuMs: count.nullable(),
  peakBytes: count.nullable(),
});
export type Figures = z.infer<typeof figures>;

/** A figure of one run that is far from those of the successes before it. */
const unusual = z.object({ figure, value: count, usual: count });
export type Unusual = z.infer<typeof unusual>;

/** One ending of a schedule's job. A job that is retried by hand has one for each time that it ended. */
export const pastRun = figures.extend({
  jobId: id,
  runId: id.nullable(),
  endedAt: time,
  result: z.enum(['ok', 'warning', 'failed']),
  /** The duration of a `run` is its `activeMs`. That of a batch's `pass` or a `workflow` is from its start to its end. */
  measured: z.enum(['run', 'pass', 'workflow']),
  unusual: z.array(unusual),
});
export type PastRun = z.infer<typeof pastRun>;

/** Its figures are the means of its successes. */
const pastDay = figures.extend({
  /** Such as 2027-03-01, in the zone that the schedule had then. */
  day: z.string(),
  succeeded: count,
  failed: count,
  longestMs: count.nullable(),
});
export type PastDay = z.infer<typeof pastDay>;

/** How much longer a schedule takes now than it used to. */
const slowdown = z.object({ ratio: z.number(), fromMs: count, toMs: count });
export type Slowdown = z.infer<typeof slowdown>;

export const scheduleTrend = z.object({
  /** Its latest job that succeeded or failed. */
  lastRun: pastRun.nullable(),
  /** The medians of its latest successes. Null with too few. */
  usual: figures,
  /** Null unless it has slowed beyond its ordinary variation. */
  slowdown: slowdown.nullable(),
});
export type ScheduleTrend = z.infer<typeof scheduleTrend>;

export const scheduleHistory = scheduleTrend.extend({
  schedule: z.string(),
  zone: z.string(),
  /** Newest first, as are `days`. */
  runs: z.array(pastRun.extend({ isJobKept: z.boolean() })),
  days: z.array(pastDay),
});
export type ScheduleHistory = z.infer<typeof scheduleHistory>;

export const FIGURE_WORDS: Record<Figure, string> = {
  durationMs: 'Duration',
  cpuMs: 'CPU time',
  peakBytes: 'Peak memory',
};

/** What the figures of a job that starts other work leave out. */
export const MEASURED_WORDS: Record<PastRun['measured'], string | null> = {
  run: null,
  pass: 'The duration is that of the whole pass, with its waits. CPU and memory are not measured. Passes differ in their files, so none is called slow.',
  workflow: 'The duration is that of the whole workflow, with its waits. CPU and memory are not measured.',
};

export function formatFigure(name: Figure, value: number): string {
  return name === 'peakBytes' ? formatMemory(value) : formatDuration(value);
}

/** Such as `4m, 20s of CPU, 120 MiB`. Empty if nothing was measured. */
export function describeFigures({ durationMs, cpuMs, peakBytes }: Figures): string {
  return [
    durationMs !== null && formatDuration(durationMs),
    cpuMs !== null && `${formatDuration(cpuMs)} of CPU`,
    peakBytes !== null && formatMemory(peakBytes),
  ]
    .filter(Boolean)
    .join(', ');
}

/** Such as `3.1`, or `12`. */
export function formatRatio(ratio: number): string {
  return Number(ratio.toFixed(ratio < 10 ? 1 : 0)).toLocaleString('en-US');
}

function describeOne({ figure: name, value, usual }: Unusual): string {
  const [verb, noun] =
    name === 'durationMs' ? ['Took', ''] : ['Used', name === 'cpuMs' ? ' of CPU' : ' of memory'];
  const ofUsual = `the usual ${formatFigure(name, usual)}${noun}.`;
  return value > usual && usual > 0
    ? `${verb} ${formatRatio(value / usual)} times ${ofUsual}`
    : `${verb} ${formatFigure(name, value)}, far ${value > usual ? 'more' : 'less'} than ${ofUsual}`;
}

/** Such as "Took 3.1 times the usual 4m." Empty for an ordinary run. */
export function describeUnusual(run: Pick<PastRun, 'unusual'>): string {
  return run.unusual.map(describeOne).join(' ');
}

/** Such as "2.1 times as long as before: 8m 24s, up from 4m". */
export function describeSlowdown({ ratio, fromMs, toMs }: Slowdown): string {
  return `${formatRatio(ratio)} times as long as before: ${formatDuration(toMs)}, up from ${formatDuration(fromMs)}`;
}
