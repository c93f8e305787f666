import { formatDuration, MINUTE } from '../format/duration.ts';
import { formatHours, MINUTES_PER_DAY, parseHours } from './hours.ts';

const NOON = MINUTES_PER_DAY / 2;

/** A sentence for each range that reads like a 12-hour clock without its am and pm, as 9:00-5:00 does. */
export function warnAboutHours(hours: readonly string[]): string[] {
  return hours.map(parseHours).flatMap((range) => {
    const { from, to } = range;
    if (from >= NOON + 60 || to >= Math.min(from, NOON) || to < 60) return [];
    const length = formatDuration((MINUTES_PER_DAY - from + to) * MINUTE);
    const byDay = formatHours({ ...range, to: to + NOON });
    const byNight = formatHours({ ...range, from: (from + NOON) % MINUTES_PER_DAY });
    return `The hours ${formatHours(range)} are open for ${length}, until the next morning. Did you mean ${byDay} or ${byNight}?`;
  });
}
