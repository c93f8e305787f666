import { readFile } from 'node:fs/promises';
import { codeOf } from '../../contract/index.ts';
import { CPU_TICK_MS } from '../base/hardware.ts';
import type { MemoryUse, ProcessUsage } from '../base/process-usage.ts';
import { readKernelFile } from './kernel-file.ts';
import { listProcesses } from './processes.ts';

let pageBytes: number | undefined;

export async function listUsage(): Promise<ProcessUsage[]> {
  const bytes = (pageBytes ??=
    Number(/^KernelPageSize: +(\d+)/m.exec(readKernelFile('/proc/self/smaps'))?.[1] ?? 4) * 1024);
  return listProcesses().map((entry) => ({
    ...entry,
    cpuMs: entry.cpuTicks * CPU_TICK_MS,
    residentBytes: entry.residentPages * bytes,
  }));
}

/** A process whose pages cannot be read, as a setuid program's, counts with all that is resident. */
async function measureOne({ pid, residentBytes }: ProcessUsage): Promise<MemoryUse> {
  try {
    const text = await readFile(`/proc/${pid}/smaps_rollup`, 'latin1');
    const bytesOf = (name: string): number =>
      Number(new RegExp(`^${name}: +(\\d+) kB`, 'm').exec(text)?.[1] ?? 0) * 1024;
    return {
      residentBytes: bytesOf('Pss'),
      heldBytes: bytesOf('Pss') - bytesOf('Pss_File') + bytesOf('SwapPss'),
    };
  } catch (error) {
    const isHidden = codeOf(error) !== 'ESRCH';
    return isHidden ? { residentBytes, heldBytes: residentBytes } : { residentBytes: 0, heldBytes: 0 };
  }
}

/** Adds up proportional set sizes, in which a page that several processes share is divided among them. */
export async function measureMemory(processes: ProcessUsage[]): Promise<MemoryUse> {
  const total = { residentBytes: 0, heldBytes: 0 };
  for (const each of processes) {
    const { residentBytes, heldBytes } = await measureOne(each);
    total.residentBytes += residentBytes;
    total.heldBytes += heldBytes;
  }
  return total;
}
