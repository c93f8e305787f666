import { CloseHandle, declare, OpenProcess, type Handle } from './win32.ts';

const NtSuspendProcess = declare<[Handle]>('ntdll', 'int NtSuspendProcess(intptr)');
const NtResumeProcess = declare<[Handle]>('ntdll', 'int NtResumeProcess(intptr)');

const PROCESS_SUSPEND_RESUME = 0x800;
const MAX_ROUNDS = 20;

/** Suspends the processes that `list` finds, and returns a function that resumes them. */
export function suspendAll(list: () => number[]): () => void {
  // A handle keeps its process's id from being reused.
  const handles = new Map<number, Handle>();
  // A process can start another until it is suspended, so the search repeats until it finds no new one.
  for (let round = 0, found = list(); found.length > 0 && round < MAX_ROUNDS; round += 1) {
    for (const pid of found) handles.set(pid, OpenProcess(PROCESS_SUSPEND_RESUME, 0, pid));
    const members = new Set(list());
    for (const pid of found) {
      const handle = handles.get(pid) ?? 0;
      // One that ended before it was opened may have left its id to another program.
      if (handle === 0 || (members.has(pid) && NtSuspendProcess(handle) === 0)) continue;
      CloseHandle(handle);
      handles.set(pid, 0);
    }
    found = list().filter((pid) => !handles.has(pid));
  }
  return () => {
    for (const handle of handles.values()) {
      if (handle === 0) continue;
      NtResumeProcess(handle);
      CloseHandle(handle);
    }
    handles.clear();
  };
}
