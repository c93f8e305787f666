import { z } from 'zod';
import { LIMITS } from '../base/limits.ts';
import { DAY, exactDuration } from '../format/duration.ts';
import { changesShape, type OptionTable } from '../options/option-table.ts';
import { choiceOf, countUpTo, DURATION, DURATION_OR_NONE, listOf, textOf } from '../options/value-types.ts';

export const catchUp = z.enum(['latest', 'all', 'skip']);
export type CatchUp = z.infer<typeof catchUp>;

export const overlap = z.enum(['allow', 'skip', 'queue', 'replace']);
export type Overlap = z.infer<typeof overlap>;

export const CATCH_UP_WORDS: Record<CatchUp, string> = {
  latest: 'Run the latest one',
  all: 'Run each of them, oldest first',
  skip: 'Skip them',
};

export const OVERLAP_WORDS: Record<Overlap, string> = {
  allow: 'Start another',
  skip: 'Skip the new one',
  queue: 'Wait for its turn',
  replace: 'Cancel it, and start the new one',
};

export const SCHEDULE_DEFAULTS = { catchUp: 'latest', windowMs: 30 * DAY, catchUpMax: 10 } as const;

export const SCHEDULE_SETTINGS = {
  or: {
    flag: '--or <timing>',
    label: 'Other timings',
    help: 'another timing that also starts it, such as "@on wake"',
    type: listOf(z.string(), LIMITS.otherTimings),
  },
  minGapMs: {
    flag: '--min-gap <duration>',
    label: 'Least gap',
    help: 'start no occurrence this soon after a success ended, or none',
    type: DURATION_OR_NONE,
  },
  retryAfterMs: {
    flag: '--retry-after <duration>',
    label: 'Retry after',
    help: 'when a "since success" timing is due again after a failure, skip or cancel (default: its interval, or 1h if that is less)',
    type: DURATION,
  },
  tz: {
    flag: '--tz <zone>',
    label: 'Time zone',
    help: "a time zone such as Europe/Paris (default: the machine's)",
    type: { ...textOf('line', z.string()), unsetBy: 'none-or-blank' },
  },
  catchUp: {
    flag: '--catch-up <policy>',
    label: 'Late runs',
    help: `which late occurrences run (default: ${SCHEDULE_DEFAULTS.catchUp})`,
    type: choiceOf(catchUp, CATCH_UP_WORDS),
  },
  windowMs: {
    flag: '--window <duration>',
    label: 'Catch-up window',
    help: `catch up nothing older than this (default: ${exactDuration(SCHEDULE_DEFAULTS.windowMs)})`,
    type: DURATION,
  },
  catchUpMax: {
    flag: '--catch-up-max <n>',
    label: 'Most runs to catch up',
    help: `the most occurrences that catch-up "all" runs (default: ${SCHEDULE_DEFAULTS.catchUpMax})`,
    type: countUpTo(LIMITS.catchUpRuns),
  },
  // Its default depends on the timings, the job and the queue: see `overlapOf`.
  overlap: {
    flag: '--overlap <policy>',
    label: 'Overlap',
    help: 'what to do if its last run has not finished',
    type: choiceOf(overlap, OVERLAP_WORDS),
  },
  jitterMs: {
    flag: '--jitter <duration>',
    label: 'Jitter',
    help: 'start each run up to this much later, or none',
    type: DURATION_OR_NONE,
  },
  alertAfterMs: {
    flag: '--alert-after <duration>',
    label: 'Alert after',
    help: 'mark it overdue if it has not succeeded for this long, or none',
    type: DURATION_OR_NONE,
  },
  alertFailures: {
    flag: '--alert-failures <n>',
    label: 'Failures before an alert',
    help: 'send a notice of a failure only from this many in a row (default: 1)',
    type: countUpTo(LIMITS.attempts),
  },
} as const satisfies OptionTable;

/** In an edit, a setting that is left out stays as it is, and null restores its default. */
export const scheduleSettings = z.strictObject(changesShape(SCHEDULE_SETTINGS));
export type ScheduleSettings = z.infer<typeof scheduleSettings>;
