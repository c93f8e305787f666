import type { IdleReading } from '../contract/index.ts';
import type { CpuSample } from './base/hardware.ts';

const TICK_MS = 10;
const SAMPLE_EVERY_MS = 400;
const WINDOW_MS = 1200;
const MAX_GAP_MS = 60_000;

/** Idle time without a desktop: how long other programs have used under half a core, or under a tenth of all cores. */
export function watchCpu(now: () => number, sample: () => CpuSample | null): () => IdleReading {
  let samples: (CpuSample & { at: number })[] = [];
  let quietSince = 0;
  return () => {
    const at = now();
    const sinceLastMs = at - (samples.at(-1)?.at ?? -Infinity);
    // The CPU may have been busy during a gap between samples.
    if (sinceLastMs < 0 || sinceLastMs > MAX_GAP_MS) [samples, quietSince] = [[], at];
    if (sinceLastMs < 0 || sinceLastMs >= SAMPLE_EVERY_MS) {
      const latest = sample();
      if (!latest) return { source: 'unknown', idleMs: 0, locked: false };
      const windowStart = samples.findLastIndex((old) => at - old.at >= WINDOW_MS);
      samples = [...samples.slice(Math.max(0, windowStart)), { ...latest, at }];
      const [first = latest] = samples;
      const othersMs = (latest.busy - first.busy - Math.max(0, latest.own - first.own)) * TICK_MS;
      const spanMs = at - (samples[0]?.at ?? at);
      if (othersMs > spanMs * Math.max(0.5, latest.cores / 10)) quietSince = at;
    }
    return { source: 'cpu', idleMs: Math.max(0, (samples.at(-1)?.at ?? at) - quietSince), locked: false };
  };
}
