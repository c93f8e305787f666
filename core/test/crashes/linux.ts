import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Sandbox } from '../sandbox.ts';
import type { CrashSystem } from './crash-system.ts';

/** Returns 0 for init, and for a process that has exited. */
function parentOf(pid: number): number {
  try {
    return Number(/^PPid:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]);
  } catch {
    return 0;
  }
}

/** One of these becomes the parent of a command whose keeper has died. */
function ancestors(): number[] {
  const found = [1];
  for (let pid = process.pid; pid > 1; pid = parentOf(pid)) found.push(pid);
  return found;
}

/** Leaves out a command that has been forked and still looks like its keeper. */
function findKeepers(sandbox: Sandbox): number[] {
  const alike = sandbox.keepers();
  return alike.filter((pid) => !alike.includes(parentOf(pid)));
}

function hasOpen(pid: number, file: string): boolean {
  try {
    return readdirSync(`/proc/${pid}/fd`).some((fd) => readlinkSync(`/proc/${pid}/fd/${fd}`) === file);
  } catch {
    return false;
  }
}

export const linux: CrashSystem = {
  createSandbox: () => new Sandbox(),
  jobFile: join(import.meta.dirname, 'job.sh'),
  jobCommand: (_sandbox, args) => ['sh', 'job.sh', ...args],
  reapers: ancestors,
  findKeepers,
  hasOpenedCatalog: ({ pid }, file) => hasOpen(pid, file),
  askToStop: async (_sandbox, pid) => void process.kill(pid, 'SIGTERM'),
};
