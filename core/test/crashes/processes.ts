import { linux } from './linux.ts';
import { windows } from './windows.ts';

export const system = process.platform === 'win32' ? windows : linux;

/** Returns false if the process had already exited. */
export function kill(pid: number): boolean {
  try {
    return process.kill(pid, 'SIGKILL');
  } catch {
    return false;
  }
}
