import { readFileSync } from 'node:fs';
import type { IdleReading } from '../contract/index.ts';
import { listProcesses } from './process-table.ts';

const TICK_MS = 10;
const SAMPLE_EVERY_MS = 400;
const WINDOW_MS = 1200;
const LONGEST_BLIND_MS = 60_000;

/** Processor time since the boot, in ticks of 10 ms. */
export interface CpuSample {
  cores: number;
  busy: number;
  /** Of the engine, its keepers and all that they started. */
  own: number;
}

export function sampleCpu(roots: number[]): CpuSample | null {
  if (process.platform !== 'linux') return null;
  const table = listProcesses();
  const family = new Set(table.filter(({ pid }) => roots.includes(pid)));
  for (const { pid } of family) for (const entry of table) if (entry.parent === pid) family.add(entry);

  const stat = readFileSync('/proc/stat', 'latin1');
  const [user = 0, nice = 0, system = 0, idle = 0] =
    /^cpu +(.*)/.exec(stat)?.[1]?.split(' ').map(Number) ?? [];
  // Some sandboxes report nothing but zeros.
  if (user + idle === 0) return null;
  const own = [...family].reduce((sum, entry) => sum + (entry.cpuTicks ?? 0), 0);
  return { cores: stat.match(/^cpu\d/gm)?.length ?? 1, busy: user + nice + system, own };
}

/** Idleness with no desktop: for how long other programs have used under half a core, or a tenth of all cores. */
export function watchCpu(now: () => number, sample: () => CpuSample | null): () => IdleReading {
  let samples: (CpuSample & { at: number })[] = [];
  let quietSince = 0;
  return () => {
    const at = now();
    const sinceLastMs = at - (samples.at(-1)?.at ?? -Infinity);
    // A time that nobody watched is not known to have been quiet.
    if (sinceLastMs < 0 || sinceLastMs > LONGEST_BLIND_MS) [samples, quietSince] = [[], at];
    if (sinceLastMs < 0 || sinceLastMs >= SAMPLE_EVERY_MS) {
      const latest = sample();
      if (!latest) return { source: 'unknown', idleMs: 0, locked: false };
      samples = [
        ...samples.slice(
          Math.max(
            0,
            samples.findLastIndex((old) => at - old.at >= WINDOW_MS),
          ),
        ),
        { ...latest, at },
      ];
      const [first = latest] = samples;
      const othersMs = (latest.busy - first.busy - Math.max(0, latest.own - first.own)) * TICK_MS;
      const spanMs = at - (samples[0]?.at ?? at);
      if (othersMs > spanMs * Math.max(0.5, latest.cores / 10)) quietSince = at;
    }
    return { source: 'cpu', idleMs: Math.max(0, (samples.at(-1)?.at ?? at) - quietSince), locked: false };
  };
}
