import { isNeedCostly, SECOND, type Need } from '../../contract/index.ts';
import type { ProbeResult } from './probe-cache.ts';

/**
 * Probes are limited by class, so that checks which keep failing or hanging cannot hold up one that would pass.
 * `first`: a costly need that was met or is unknown. `again` and `slow`: one that was unmet.
 */
export type ProbeClass = 'first' | 'again' | 'slow' | 'cheap';

const SLOW_MS = 5 * SECOND;
const AT_ONCE = { first: 4, again: 2, slow: 2 };
const MAX_AT_ONCE = 8;

export interface RunningProbe {
  class: ProbeClass;
  startedAt: number;
}

export function classOf(need: Need, last: ProbeResult | undefined): ProbeClass {
  if (!isNeedCostly(need)) return 'cheap';
  if (!last || last.met) return 'first';
  return last.tookMs < SLOW_MS ? 'again' : 'slow';
}

/**
 * How long until a probe of this class may start beside the costly ones that are running: 0 for now, and Infinity for
 * when one of them ends. A first probe that turns out slow makes room for another.
 */
export function waitForRoomMs(wanted: ProbeClass, running: RunningProbe[], now: number): number {
  if (wanted === 'cheap') return 0;
  if (running.length >= MAX_AT_ONCE) return Infinity;
  const leftMs = running
    .filter((probe) => probe.class === wanted)
    .map(({ startedAt }) => (wanted === 'first' ? SLOW_MS - Math.abs(now - startedAt) : Infinity))
    .filter((ms) => ms > 0);
  return leftMs.length < AT_ONCE[wanted] ? 0 : Math.min(...leftMs);
}
