import { formatCount, formatRelative, plural } from '@lull/core/internal/contract';
import type { Overview } from '@lull/core/internal/contract';

export function headline({
  attentionCount,
  schedules,
}: Pick<Overview, 'attentionCount' | 'schedules'>): string {
  if (attentionCount > 0) return `${plural(attentionCount, 'thing needs', 'things need')} your attention.`;
  if (schedules.active === 0 && schedules.paused > 0) return 'Every schedule is paused.';
  return 'Nothing needs your attention.';
}

export function describeActivity(
  { lastDay: { succeeded, failed }, next }: Pick<Overview, 'lastDay' | 'next'>,
  now: number,
): string {
  const day =
    succeeded + failed === 0
      ? 'No job finished in the past 24 hours.'
      : `${plural(succeeded, 'job')} succeeded in the past 24 hours and ${failed > 0 ? formatCount(failed) : 'none'} failed.`;
  if (!next) return day;
  return `${day} Next is ${next.schedule}, ${Date.parse(next.at) > now ? formatRelative(next.at, now) : 'due now'}.`;
}
