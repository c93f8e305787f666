import type { Usage } from '../../base/process-start.ts';
import { readCgroup, readCounters, readCpuMs } from './cgroup.ts';

const PAGE_BYTES = 4096;
const HUGE_PAGE_BYTES = 2 * 1024 * 1024;

/** What the processes of one cgroup have used. It keeps its last figures once the cgroup is gone. */
export class ScopeUsage {
  readonly #folder: string;
  readonly #cpuOffsetMs: number;
  #cpuMs: number | undefined;
  #peakBytes: number | undefined;
  #mostCacheBytes = 0;

  /** `earlierCpuMs` is what the processes had used before they were moved here. */
  constructor(folder: string, earlierCpuMs = 0) {
    this.#folder = folder;
    this.#cpuOffsetMs = earlierCpuMs - (readCpuMs(folder) ?? 0);
  }

  read(): Usage {
    const cpuMs = readCpuMs(this.#folder);
    if (cpuMs !== undefined) this.#cpuMs = Math.round(cpuMs + this.#cpuOffsetMs);
    this.#readMemory();
    return { cpuMs: this.#cpuMs, peakBytes: this.#peakBytes };
  }

  /** The kernel's own peak sees between two readings, but includes the page cache, which a job does not need. */
  #readMemory(): void {
    const stat = readCounters(this.#folder, 'memory.stat');
    const { anon, file = 0, shmem = 0, kernel = 0, pgfault = 0, thp_fault_alloc: hugeFaults = 0 } = stat;
    if (anon === undefined) return;
    this.#mostCacheBytes = Math.max(this.#mostCacheBytes, file - shmem + kernel);
    const peakBytes = Number(readCgroup(this.#folder, 'memory.peak')) - this.#mostCacheBytes;
    // A file that is written and deleted between two readings is in the peak too, but it causes no page faults.
    const faultedBytes = pgfault * PAGE_BYTES + hugeFaults * HUGE_PAGE_BYTES;
    this.#peakBytes = Math.max(this.#peakBytes ?? 0, anon + shmem, Math.min(peakBytes, faultedBytes));
  }
}
