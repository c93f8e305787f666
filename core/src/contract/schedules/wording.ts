import { formatDuration } from '../format/duration.ts';
import type { Overview } from '../system/overview-models.ts';
import type { AbsenceCause, CatchUp, MissedRange, MissReason, Overlap } from './models.ts';
import { formatCount, plural } from '../format/wording.ts';

export const CATCH_UP_WORDS: Record<CatchUp, string> = {
  latest: 'Run the latest one',
  all: 'Run each of them, oldest first',
  skip: 'Skip them',
};

export const OVERLAP_WORDS: Record<Overlap, string> = {
  allow: 'Start another',
  skip: 'Skip the new one',
  queue: 'Wait for its turn',
};

export const REASON_WORDS: Record<MissReason, string> = {
  superseded: 'A later run took its place',
  'catch-up-max': 'Beyond the catch-up limit',
  'outside-window': 'Too old to catch up',
  'catch-up-skip': 'Late runs are skipped',
  overlap: 'The previous run had not finished',
  edited: 'Overdue when the schedule was edited',
  paused: 'Overdue when the schedule was paused',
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

export function describeAway({
  cause,
  from,
  to,
  missed,
  ranLate,
  failed,
}: NonNullable<Overview['away']>): string {
  const gap = `${CAUSE_WORDS[cause]} for ${formatDuration(Date.parse(to) - Date.parse(from))}.`;
  if (missed + ranLate === 0) return `${gap} Nothing fell due.`;
  const fates = [
    ranLate > 0 && `${formatCount(ranLate)} caught up${failed > 0 ? ` (${formatCount(failed)} failed)` : ''}`,
    missed > 0 && `${formatCount(missed)} missed`,
  ];
  return `${gap} ${plural(missed + ranLate, 'run')} fell due: ${fates.filter(Boolean).join(', ')}.`;
}
