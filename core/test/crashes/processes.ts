import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import type { Sandbox } from '../sandbox.ts';

/** Returns 0 for init, and for a process that has exited. */
function parentOf(pid: number): number {
  try {
    return Number(/^PPid:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]);
  } catch {
    return 0;
  }
}

/** One of these becomes the parent of a command whose keeper has died. */
export function ancestors(): number[] {
  const found = [1];
  for (let pid = process.pid; pid > 1; pid = parentOf(pid)) found.push(pid);
  return found;
}

/** Leaves out a command that has been forked and still looks like its keeper. */
export function findKeepers(sandbox: Sandbox): number[] {
  const alike = sandbox.keepers();
  return alike.filter((pid) => !alike.includes(parentOf(pid)));
}

export function hasOpen(pid: number, file: string): boolean {
  try {
    return readdirSync(`/proc/${pid}/fd`).some((fd) => readlinkSync(`/proc/${pid}/fd/${fd}`) === file);
  } catch {
    return false;
  }
}

/** Returns false if the process had already exited. */
export function kill(pid: number): boolean {
  try {
    return process.kill(pid, 'SIGKILL');
  } catch {
    return false;
  }
}
