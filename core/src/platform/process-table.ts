import { requireSelf, type ProcessEntry, type ProcessId } from './base/process-listing.ts';
import { exists } from './base/signal.ts';
import { platform } from './current.ts';

/** Every process that the system shows. It throws if the list cannot be trusted, since a short one reads as "all dead". */
export function readProcessTable(): ProcessEntry[] {
  return requireSelf(platform.listProcesses());
}

/** Null if the system does not show the process, which alone does not prove that it has ended. */
export function findProcess(pid: number): ProcessEntry | null {
  try {
    if (platform.findProcess) return platform.findProcess(pid);
    return readProcessTable().find((entry) => entry.pid === pid) ?? null;
  } catch {
    return null;
  }
}

/** `doubtful`: a process has that id, but the system cannot say whether it is the same one. */
export function checkProcess({ pid, start }: ProcessId): 'running' | 'ended' | 'doubtful' {
  if (!exists(pid)) return 'ended';
  const entry = findProcess(pid);
  if (!entry) return exists(pid) ? 'doubtful' : 'ended';
  if (entry.zombie) return 'ended';
  if (start === '') return 'doubtful';
  return entry.start === start ? 'running' : 'ended';
}
