import type { ProcessId } from '../platform/base/process-listing.ts';
import type { Usage } from '../platform/base/process-start.ts';
import type { MemoryUse, ProcessUsage } from '../platform/base/process-usage.ts';
import { platform } from '../platform/current.ts';

/** Measuring exactly is slow, so it is not done for a peak that could grow by less than this. */
const PEAK_STEP = 1.05;

const keyOf = ({ pid, start }: ProcessId): string => `${pid}@${start}`;
const sum = (numbers: Iterable<number>): number => [...numbers].reduce((total, each) => total + each, 0);

/** Adds up what a run's processes use, from samples of them. */
export class TreeMeter {
  readonly #leaderPid: number;
  /** The processor time of the members whose parent is not one. No member inherits it when they end. */
  #orphans = new Map<string, number>();
  #endedOrphansMs = 0;
  #usage: Usage = {};

  constructor(leaderPid: number) {
    this.#leaderPid = leaderPid;
  }

  get usage(): Usage {
    return this.#usage;
  }

  /** What the leader's own account of its children leaves out. */
  get orphansCpuMs(): number {
    return this.#endedOrphansMs + sum(this.#orphans.values());
  }

  /** Returns whether they hold more memory than `limitBytes`. */
  async add(members: ProcessUsage[], limitBytes = Infinity): Promise<boolean> {
    if (members.length === 0) return false;
    this.#addCpu(members);
    const { peakBytes = 0 } = this.#usage;
    const roughBytes = sum(members.map(({ residentBytes }) => residentBytes));
    if (roughBytes <= Math.min(limitBytes, peakBytes * PEAK_STEP)) return false;

    const rough: MemoryUse = { residentBytes: roughBytes, heldBytes: roughBytes };
    const isEnough = members.length === 1 && roughBytes <= limitBytes;
    const { residentBytes, heldBytes } = isEnough
      ? rough
      : ((await platform.measureMemory?.(members)) ?? rough);
    this.#usage = largerUsage(this.#usage, { peakBytes: residentBytes || undefined });
    return heldBytes > limitBytes;
  }

  #addCpu(members: ProcessUsage[]): void {
    const pids = new Set(members.map(({ pid }) => pid));
    const orphans = new Map(
      members
        .filter(({ pid, parent }) => pid !== this.#leaderPid && !pids.has(parent))
        .map((member) => [keyOf(member), member.cpuMs]),
    );
    for (const [key, cpuMs] of this.#orphans) if (!orphans.has(key)) this.#endedOrphansMs += cpuMs;
    this.#orphans = orphans;
    const cpuMs = this.#endedOrphansMs + sum(members.map((member) => member.cpuMs));
    this.#usage = largerUsage(this.#usage, { cpuMs });
  }
}

/** Every way of measuring can miss something, so the largest figure is the best. */
export function largerUsage(...readings: (Usage | undefined)[]): Usage {
  function largest(field: keyof Usage): number | undefined {
    const figures = readings.flatMap((reading) => reading?.[field] ?? []);
    return figures.length > 0 ? Math.round(Math.max(...figures)) : undefined;
  }
  return { cpuMs: largest('cpuMs'), peakBytes: largest('peakBytes') };
}
