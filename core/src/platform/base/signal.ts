import { codeOf } from '../../contract/index.ts';

export function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name);
  } catch {
    // The process has just ended, or belongs to another user. The next process listing shows which.
  }
}

/** Whether a process has this id, or a group has its negative. It asks the kernel, and needs no listing. */
export function exists(id: number): boolean {
  try {
    return process.kill(id, 0);
  } catch (error) {
    return codeOf(error) !== 'ESRCH';
  }
}
