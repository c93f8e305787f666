import { spawn } from 'node:child_process';
import type { Sensors } from '../contract/index.ts';

const WHY = ['--who=Lull', '--why=Jobs are running'];

/** The system's own tool holds the machine for as long as `cat` reads our pipe, so any death of Lull releases it. */
export function inhibitSleep(): ReturnType<Sensors['keepAwake']> {
  const [program, ...args] =
    process.platform === 'darwin' ? ['caffeinate', '-i'] : ['systemd-inhibit', '--what=idle:sleep', ...WHY];
  const holder = spawn(program, [...args, 'cat'], { stdio: ['pipe', 'ignore', 'ignore'], detached: true });
  holder.on('error', () => {}).stdin.on('error', () => {});
  return {
    held: () => holder.pid !== undefined && holder.exitCode === null && holder.signalCode === null,
    release: () => void holder.stdin.destroy(),
  };
}
