import { readFileSync } from 'node:fs';
import type { CpuSample } from '../base/hardware.ts';
import { readKernelFile } from './kernel-file.ts';
import { listProcesses } from './processes.ts';

const KERNEL_THREADS = 2;
const FIRST_PERSONS_UID = 1000;
const SERVICE_GROUP =
  /\/(system|machine)\.slice\/|\/(docker|libpod|lxc|kubepods)\b|(\.service|\/init\.scope)$/m;
// What has used less is not worth two more files, and may not have moved to its own cgroup yet.
const CLASSIFIED_FROM_TICKS = 10;

export interface ProcessOrigin {
  uid: number;
  /** The text of /proc/PID/cgroup. */
  groups: string;
  hasTerminal: boolean;
}

/** Whether a process is a daemon or in a container, and so may be working for a job. `lull` is the engine's process. */
export function isService({ uid, groups, hasTerminal }: ProcessOrigin, lull: ProcessOrigin): boolean {
  // Inside a container everything shares the engine's group.
  if (groups !== lull.groups && SERVICE_GROUP.test(groups)) return true;
  return !hasTerminal && uid !== lull.uid && uid < FIRST_PERSONS_UID;
}

function readOrigin(pid: number): ProcessOrigin {
  const stat = readKernelFile(`/proc/${pid}/stat`);
  return {
    uid: Number(/^Uid:\s+(\d+)/m.exec(readKernelFile(`/proc/${pid}/status`))?.[1]),
    groups: readKernelFile(`/proc/${pid}/cgroup`),
    hasTerminal: stat.slice(stat.lastIndexOf(')') + 2).split(' ')[4] !== '0',
  };
}

let services = new Map<string, boolean>();

export function sampleCpu(roots: number[]): CpuSample | null {
  const table = listProcesses();
  const tree = new Set(table.filter(({ pid }) => roots.includes(pid)));
  for (const { pid } of tree) for (const entry of table) if (entry.parent === pid) tree.add(entry);

  const stat = readFileSync('/proc/stat', 'latin1');
  const [user = 0, nice = 0, system = 0, idle = 0] =
    /^cpu +(.*)/.exec(stat)?.[1]?.split(' ').map(Number) ?? [];
  // Some sandboxes report only zeros.
  if (user + idle === 0) return null;

  const sample = {
    cores: stat.match(/^cpu\d/gm)?.length ?? 1,
    busy: user + nice + system,
    own: 0,
    services: 0,
  };
  const [known, lull] = [services, readOrigin(process.pid)];
  services = new Map();
  for (const entry of table) {
    if (tree.has(entry)) sample.own += entry.cpuTicks;
    else if (entry.cpuTicks >= CLASSIFIED_FROM_TICKS) {
      const key = `${entry.pid} ${entry.start}`;
      services.set(
        key,
        known.get(key) ?? (entry.parent === KERNEL_THREADS || isService(readOrigin(entry.pid), lull)),
      );
      if (services.get(key)) sample.services += entry.cpuTicks;
    }
  }
  return sample;
}
