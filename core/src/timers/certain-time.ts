import { HOUR, SECOND } from '../contract/index.ts';
import type { Clock, SinceBoot } from './clock.ts';

/** What the clocks showed at one moment. Any process can compare it with a later one. */
export interface ClockReading extends SinceBoot {
  wallAt: number;
}

/** macOS gives its uptime in whole seconds, from a boot time that is itself rounded. */
const UPTIME_ERROR_MS = 2 * SECOND;

/** A longer span could take days to pass on a computer that is turned off each night, if only its uptime counted. */
const LONGEST_SPAN_BY_UPTIME_MS = HOUR;

export function readClocks(clock: Clock): ClockReading {
  const wallAt = clock.now();
  return { wallAt, ...(clock.sinceBoot?.() ?? { awakeMs: wallAt, upMs: 0 }) };
}

/**
 * The time that has certainly passed between two readings, however the wall clock was set. Only the wall clock knows how
 * long a computer was off, and it is believed only for a span too long to wait out. `hasRebooted` can be costly or wrong.
 */
export function certainMsBetween(
  earlier: ClockReading,
  later: ClockReading,
  { spanMs, hasRebooted }: { spanMs: number; hasRebooted: () => boolean },
): number {
  const awakeMs = later.awakeMs - earlier.awakeMs;
  // Across a reboot that went unnoticed, either difference is still less than the new uptime.
  const certainMs = awakeMs < 0 ? later.upMs : Math.max(awakeMs, later.upMs - earlier.upMs - UPTIME_ERROR_MS);
  const wallMs = later.wallAt - earlier.wallAt;
  if (spanMs <= LONGEST_SPAN_BY_UPTIME_MS || wallMs <= certainMs + UPTIME_ERROR_MS) return certainMs;
  return awakeMs < 0 || hasRebooted() ? wallMs : certainMs;
}
