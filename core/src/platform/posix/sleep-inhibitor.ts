import { spawn } from 'node:child_process';
import type { Sensors } from '../../contract/index.ts';
import { withoutDescriptors } from './descriptors.ts';

/** The program prevents sleep for as long as `cat` reads our pipe, so the lock is released however Lull ends. */
export function runInhibitor(program: string, args: string[]): ReturnType<Sensors['keepAwake']> {
  // The shell that this adds looks the program up, so a folder of the PATH that hangs does not block this process.
  const child = spawn(...withoutDescriptors(program, [...args, 'cat']), {
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
  });
  child.on('error', () => {}).stdin.on('error', () => {});
  return {
    held: () => child.pid !== undefined && child.exitCode === null && child.signalCode === null,
    release: () => void child.stdin.destroy(),
  };
}
