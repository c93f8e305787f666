import type { IdleReading } from '../contract/index.ts';
import { CPU_TICK_MS, type CpuSample } from './base/hardware.ts';

const SAMPLE_EVERY_MS = 400;
const WINDOW_MS = 1200;
const MAX_GAP_MS = 60_000;

/**
 * Idle time without a desktop: how long other programs have used under half a core, or under a tenth of all cores. While
 * a job runs, daemons and containers do not count, since it may be working through them.
 */
export function watchCpu(
  now: () => number,
  sample: () => CpuSample | null,
  isJobRunning = (): boolean => false,
): () => IdleReading {
  /** `excused` adds up the ticks of services while a job ran. */
  let samples: (CpuSample & { at: number; excused: number })[] = [];
  let quietSince = 0;
  let jobRanAt = -Infinity;
  return () => {
    const at = now();
    if (isJobRunning()) jobRanAt = at;
    const sinceLastMs = at - (samples.at(-1)?.at ?? -Infinity);
    // The CPU may have been busy during a gap between samples.
    if (sinceLastMs < 0 || sinceLastMs > MAX_GAP_MS) [samples, quietSince] = [[], at];
    if (sinceLastMs < 0 || sinceLastMs >= SAMPLE_EVERY_MS) {
      const latest = sample();
      if (!latest) return { source: 'unknown', idleMs: 0, locked: false };
      const windowStart = samples.findLastIndex((old) => at - old.at >= WINDOW_MS);
      const last = samples.at(-1) ?? { ...latest, excused: 0 };
      const servicesTicks = Math.max(0, (latest.services ?? 0) - (last.services ?? 0));
      const excused = last.excused + (Math.abs(at - jobRanAt) <= WINDOW_MS ? servicesTicks : 0);
      samples = [...samples.slice(Math.max(0, windowStart)), { ...latest, at, excused }];
      const [first = { ...latest, at, excused }] = samples;
      const ownTicks = Math.max(0, latest.own - first.own) + excused - first.excused;
      const othersMs = (latest.busy - first.busy - ownTicks) * CPU_TICK_MS;
      const spanMs = at - first.at;
      if (othersMs > spanMs * Math.max(0.5, latest.cores / 10)) quietSince = at;
    }
    return { source: 'cpu', idleMs: Math.max(0, (samples.at(-1)?.at ?? at) - quietSince), locked: false };
  };
}
