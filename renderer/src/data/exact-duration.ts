import { DAY, HOUR, MINUTE, SECOND } from '@lull/core/internal/contract';

const UNITS = [
  ['d', DAY, Infinity],
  ['h', HOUR, DAY],
  ['m', MINUTE, HOUR],
  ['s', SECOND, MINUTE],
  ['ms', 1, SECOND],
] as const;

/** Every unit, such as `1h 30m 15s`, where `formatDuration` keeps two. Blank for no duration. */
export function exactDuration(ms: number | null | undefined): string {
  if (!ms) return '';
  return UNITS.flatMap(([name, size, within]) => {
    const amount = Math.floor((ms % within) / size);
    return amount > 0 ? `${amount}${name}` : [];
  }).join(' ');
}
