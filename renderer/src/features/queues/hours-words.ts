import { formatTimeOfDay, MINUTE, MINUTES_PER_DAY } from '@lull/core/internal/contract';
import type { HoursRange } from '@lull/core/internal/contract';
import { spellDuration } from './queue-draft.ts';

/** How long a range lasts, which gives away one such as 9:00-5:00. */
export function describeLength({ from, to }: HoursRange): string {
  const minutes = to > from ? to - from : to - from + MINUTES_PER_DAY;
  if (minutes === MINUTES_PER_DAY) return 'lasts all day';
  const length = `lasts ${spellDuration(minutes * MINUTE)}`;
  return to > from ? length : `${length}, until ${formatTimeOfDay(to)} the next day`;
}
