import { readFileSync } from 'node:fs';
import type { CpuSample } from '../base/hardware.ts';
import { listProcesses } from './processes.ts';

export function sampleCpu(roots: number[]): CpuSample | null {
  const table = listProcesses();
  const tree = new Set(table.filter(({ pid }) => roots.includes(pid)));
  for (const { pid } of tree) for (const entry of table) if (entry.parent === pid) tree.add(entry);

  const stat = readFileSync('/proc/stat', 'latin1');
  const [user = 0, nice = 0, system = 0, idle = 0] =
    /^cpu +(.*)/.exec(stat)?.[1]?.split(' ').map(Number) ?? [];
  // Some sandboxes report only zeros.
  if (user + idle === 0) return null;
  const own = [...tree].reduce((sum, entry) => sum + entry.cpuTicks, 0);
  return { cores: stat.match(/^cpu\d/gm)?.length ?? 1, busy: user + nice + system, own };
}
