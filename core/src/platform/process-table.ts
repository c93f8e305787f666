import type { ProcessEntry, ProcessId } from './base/process-listing.ts';
import { platform } from './current.ts';

function findProcess(pid: number): ProcessEntry | null | undefined {
  return platform.findProcess
    ? platform.findProcess(pid)
    : platform.listProcesses().find((entry) => entry.pid === pid);
}

export function identify(pid: number): ProcessId {
  return { pid, start: findProcess(pid)?.start ?? '' };
}

export function isRunning({ pid, start }: ProcessId): boolean {
  const entry = findProcess(pid);
  return entry?.start === start && !entry.zombie;
}
