import { formatCount, plural } from '../format/numbers.ts';
import { zoneNote } from '../format/zone.ts';
import { countStillMissed } from './health.ts';
import type { AbsenceCause, MissedRange, MissReason, Schedule, ScheduleDetail } from './models.ts';
import { readTimingText } from './timing-text.ts';

export const REASON_WORDS: Record<MissReason, string> = {
  superseded: 'Replaced by a later run',
  'catch-up-max': 'Beyond the catch-up limit',
  'outside-window': 'Too old to catch up',
  'catch-up-skip': 'Late runs are skipped',
  overlap: 'The previous run had not finished',
  edited: 'Due but not started when the schedule was edited',
  paused: 'Due but not started when the schedule was paused',
  'min-gap': 'Too soon after the last success',
  merged: 'Another of its timings had just started a run',
};

export const CAUSE_WORDS: Record<AbsenceCause, string> = {
  asleep: 'The machine was asleep',
  stopped: 'Lull was not running',
  crashed: 'Lull was down after a crash',
};

export function describeCause(cause: AbsenceCause | null): string {
  return cause ? CAUSE_WORDS[cause] : 'Lull was running';
}

export function formatMissed({ count, atLeast }: Pick<MissedRange, 'count' | 'atLeast'>): string {
  return `${atLeast ? 'at least ' : ''}${formatCount(count)}`;
}

/** The number that lists show for a range. */
export function formatStillMissed(range: MissedRange): string {
  return formatMissed({ ...range, count: countStillMissed(range) });
}

/** Such as "2 made up, 1 failed". Empty if the range has had no run. */
export function describeMakeUps({ madeUp, makeUps: { unfinished, failed, cancelled } }: MissedRange): string {
  return Object.entries({ 'made up': madeUp - unfinished, 'under way': unfinished, failed, cancelled })
    .filter(([, total]) => total > 0)
    .map(([words, total]) => `${formatCount(total)} ${words}`)
    .join(', ');
}

/** Its timings in words, with its zone if they have times that the reader would take for their own. */
export function describeTimingInZone({
  timing,
  timings,
  zone,
}: Pick<Schedule, 'timing' | 'timings' | 'zone'>): string {
  return timings.some(({ text }) => !readTimingText(text)) ? `${timing}${zoneNote(zone)}` : timing;
}

const BACKFILL_TIMES_LISTED = 100;

/** The times of a backfill that are listed: all of them, or of very many those at both ends. */
export function sampleOfBackfill(times: string[]): { first: string[]; between: number; last: string[] } {
  const [between, half] = [times.length - BACKFILL_TIMES_LISTED, BACKFILL_TIMES_LISTED / 2];
  return between > 0
    ? { first: times.slice(0, half), between, last: times.slice(-half) }
    : { first: times, between: 0, last: [] };
}

/** What a backfill or a make-up did besides adding runs. Each sentence starts with a space. */
export function describeEarlierRuns({
  skipped,
  again,
  unfinished,
}: Record<'skipped' | 'again' | 'unfinished', number>): string {
  return [
    again > 0 && ` ${formatCount(again)} of them had failed or been cancelled.`,
    skipped > unfinished && ` ${plural(skipped - unfinished, 'occurrence')} had run already.`,
    unfinished > 0 &&
      ` ${plural(unfinished, 'occurrence is', 'occurrences are')} waiting or running already.`,
  ]
    .filter(Boolean)
    .join('');
}

/** What a change to a schedule means for its waiting jobs. */
export function describeWaitingJobs(change: 'add' | 'update' | 'remove', total: number): string {
  if (total === 0) return '';
  return change === 'remove'
    ? `${plural(total, 'waiting job stays', 'waiting jobs stay')}, and will still run.`
    : `${plural(total, 'waiting job takes', 'waiting jobs take')} the change.`;
}

/** What goes on after a schedule is paused or removed. Empty if nothing does. */
export function describeJobsLeft({ waiting, running }: ScheduleDetail['unfinishedJobs']): string {
  return [
    running > 0 && `${plural(running, 'running job goes', 'running jobs go')} on.`,
    describeWaitingJobs('remove', waiting),
  ]
    .filter(Boolean)
    .join(' ');
}
