import { formatCount } from '../format/numbers.ts';
import type { AbsenceCause, MissedRange, MissReason } from './models.ts';

export const REASON_WORDS: Record<MissReason, string> = {
  superseded: 'Replaced by a later run',
  'catch-up-max': 'Beyond the catch-up limit',
  'outside-window': 'Too old to catch up',
  'catch-up-skip': 'Late runs are skipped',
  overlap: 'The previous run had not finished',
  edited: 'Due but not started when the schedule was edited',
  paused: 'Due but not started when the schedule was paused',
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
