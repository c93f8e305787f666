import {
  CATCH_UP_WORDS,
  countUnexpected,
  describeEarlierRuns,
  describeEnding,
  describeMissed,
  describeOptions,
  describeTimingInZone,
  describeUnusual,
  formatCount,
  formatDuration,
  formatRatio,
  formatRelative,
  formatTime,
  optionValuesOf,
  outcomeOfRun,
  OVERLAP_WORDS,
  plural,
  sampleOfBackfill,
  SCHEDULE_SETTINGS,
  scheduleHealth,
  type Output,
  type Schedule,
  type ScheduleDetail,
} from '../../contract/index.ts';
import { needsInWords, optionFields } from './option-fields.ts';
import { fields, printable, stateCell, table, type Cell } from './printing.ts';
import { trendFields } from './schedule-history-text.ts';

const HEALTH_COLOURS = {
  paused: 'dim',
  broken: 'red',
  failing: 'red',
  failed: 'red',
  overdue: 'yellow',
  warning: 'yellow',
} as const;

function healthCell(schedule: Schedule): Cell {
  const health = scheduleHealth(schedule);
  return health === 'active' ? health : { text: health, colour: HEALTH_COLOURS[health] };
}

const timingOf = (schedule: Schedule): string =>
  schedule.tz ? `${schedule.timing} (${schedule.tz})` : describeTimingInZone(schedule);
const relative = (at: string | null): string => (at ? formatRelative(at, Date.now()) : '');

function nextCell({ waiting, nextAt, gapEndsAt, state }: Schedule): string {
  if (waiting) return `waits for ${waiting.waitingFor}`;
  return !nextAt && gapEndsAt && state === 'active' ? `${relative(gapEndsAt)} or later` : relative(nextAt);
}

function lastRunCell({ recent: [last] }: Schedule): Cell {
  if (!last) return '';
  const { state, result } = outcomeOfRun(last);
  return stateCell(state, result);
}

/** An older engine sends no figures. */
function usualCell({ usual: figures, slowdown }: Partial<Schedule>): Cell {
  const durationMs = figures?.durationMs ?? null;
  const usual = durationMs === null ? '' : formatDuration(durationMs);
  return slowdown ? { text: `${usual}, slowed ${formatRatio(slowdown.ratio)}x`, colour: 'yellow' } : usual;
}

export function scheduleTable(schedules: Schedule[]): string {
  return table(schedules, [
    { title: 'NAME', cell: (schedule) => schedule.name, shrinks: true },
    { title: 'STATE', cell: healthCell },
    { title: 'WHEN', cell: timingOf, shrinks: true },
    { title: 'NEXT', cell: nextCell, shrinks: true },
    { title: 'LAST RUN', cell: lastRunCell },
    { title: 'USUAL', cell: usualCell, align: 'right' },
    { title: 'MISSED', cell: (schedule) => formatCount(countUnexpected(schedule)), align: 'right' },
  ]);
}

export function describeNext(schedule: Schedule): string {
  const { nextAt, state, zone } = schedule;
  const ahead = (at: string): string =>
    Date.parse(at) <= Date.now()
      ? ' It is due now.'
      : ` The next run is at ${formatTime(at, zone)}, ${relative(at)}.`;
  const next = nextAt ? ahead(nextAt) : state === 'active' ? '' : ` It is ${state}.`;
  return printable(`${timingOf(schedule)}.${next}`);
}

export function describeSchedule(schedule: ScheduleDetail): string {
  const { catchUp, catchUpMax, windowMs, jitterMs, lastSuccessAt, job, failure, fired, madeUp } = schedule;
  const { warning, waiting, gapEndsAt, zone } = schedule;
  // These have lines of their own below, which also show their defaults.
  const worded = {
    or: null,
    retryAfterMs: null,
    tz: null,
    catchUp: null,
    catchUpMax: null,
    windowMs: null,
    overlap: null,
    jitterMs: null,
  };
  const cwd = job?.command ? job.cwd : null;
  const most = catchUp === 'all' ? `, ${formatCount(catchUpMax)} at most` : '';
  return fields([
    ['Schedule', schedule.name],
    ['State', healthCell(schedule)],
    ['Error', schedule.lastError],
    ['Waiting', waiting && `Job ${waiting.jobId}, for ${waiting.waitingFor}`],
    [
      'Failure',
      failure &&
        `Job ${failure.jobId}, due at ${formatTime(failure.dueAt, zone)}. ${describeEnding(failure)}`,
    ],
    [
      'Warning',
      warning &&
        `Job ${warning.jobId}, due at ${formatTime(warning.dueAt, zone)}. ${describeEnding(warning)}`,
    ],
    ...schedule.timings.map((each, index): [string, string] => [
      index === 0 ? 'When' : 'Or',
      `${timingOf({ ...schedule, timing: each.words, timings: [each] })}: ${each.text}`,
    ]),
    ['Retry after', schedule.retryAfterMs === null ? null : formatDuration(schedule.retryAfterMs)],
    ['Runs', schedule.runs],
    ...optionFields({
      ...optionValuesOf(job ?? {}),
      ...needsInWords(job ?? {}, job?.cwd),
      cwd,
      queue: null,
      method: null,
    }),
    ['Queue', schedule.queue],
    ['Declared in', schedule.source],
    [
      'Late runs',
      CATCH_UP_WORDS[catchUp] + (catchUp === 'skip' ? '' : `${most}, within ${formatDuration(windowMs)}`),
    ],
    ['Overlap', OVERLAP_WORDS[schedule.overlap]],
    ['Jitter', jitterMs === null ? null : `Up to ${formatDuration(jitterMs)}`],
    ...describeOptions(SCHEDULE_SETTINGS, { ...schedule.settings, ...worded }),
    [
      'So far',
      `${formatCount(fired)} fired, ${describeMissed(schedule)}${madeUp > 0 ? `, ${formatCount(madeUp)} made up` : ''}`,
    ],
    ...trendFields(schedule),
    ['Last run', schedule.lastRun && describeUnusual(schedule.lastRun)],
    ['Last success', lastSuccessAt && formatTime(lastSuccessAt, zone)],
    ['Not before', gapEndsAt && formatTime(gapEndsAt, zone)],
    ...schedule.upcoming.map((at, index): [string, string] => [
      index === 0 ? 'Next' : '',
      formatTime(at, zone),
    ]),
  ]);
}

export function describeRunsAdded(result: Output<'schedules.backfill'>, verb = 'Added'): string {
  if (result.added + result.skipped === 0) return 'There is no occurrence in that time.';
  return `${verb} ${plural(result.added, 'run')}.${describeEarlierRuns(result)}`;
}

/** Lists the runs before it counts them. An older engine sends no times. */
export function describeDryBackfill(result: Output<'schedules.backfill'>): string {
  const { first, between, last } = sampleOfBackfill(result.times ?? []);
  const lines = (times: string[]): string[] => times.map((at) => formatTime(at, result.zone));
  const gap = between > 0 ? [`... ${formatCount(between)} more`] : [];
  return [...lines(first), ...gap, ...lines(last), describeRunsAdded(result, 'This would add')].join('\n');
}
