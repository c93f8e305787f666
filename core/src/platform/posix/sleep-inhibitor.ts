import { spawn } from 'node:child_process';
import type { Sensors } from '../../contract/index.ts';

/** The program prevents sleep for as long as `cat` reads our pipe, so the lock is released however Lull ends. */
export function runInhibitor(program: string, args: string[]): ReturnType<Sensors['keepAwake']> {
  const child = spawn(program, [...args, 'cat'], { stdio: ['pipe', 'ignore', 'ignore'], detached: true });
  child.on('error', () => {}).stdin.on('error', () => {});
  return {
    held: () => child.pid !== undefined && child.exitCode === null && child.signalCode === null,
    release: () => void child.stdin.destroy(),
  };
}
