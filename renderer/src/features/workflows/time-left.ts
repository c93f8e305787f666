import { DAY, HOUR, MINUTE, SECOND } from '@lull/core/internal/contract';

const UNITS = [
  [DAY, 'd', Infinity],
  [HOUR, 'h', 24],
  [MINUTE, 'm', 60],
  [SECOND, 's', 60],
] as const;

/**
 * `1d 02h 00m 05s`. Every unit below the largest is kept, so that the text changes each second and keeps
 * its width.
 */
export function formatTimeLeft(ms: number): string {
  const left = Math.max(0, Math.floor(ms / SECOND) * SECOND);
  return UNITS.filter(([size]) => left >= size || size === SECOND)
    .map(
      ([size, name, wrap], index) =>
        `${String(Math.floor(left / size) % wrap).padStart(index ? 2 : 1, '0')}${name}`,
    )
    .join(' ');
}
