import { openSync, readdirSync } from 'node:fs';
import { readKernelFile } from './kernel-file.ts';

const CLOSE_ON_EXEC = 0o2000000;

function wouldLeak(fd: number): boolean {
  const flags = /^flags:\s*(\d+)/m.exec(readKernelFile(`/proc/self/fdinfo/${fd}`))?.[1];
  return flags !== undefined && (parseInt(flags, 8) & CLOSE_ON_EXEC) === 0;
}

let overrides: (number | 'ignore')[] | undefined;

/**
 * Puts /dev/null in place of each descriptor that a child would inherit. Electron run as Node opens three such
 * descriptors, and hangs at exit if they are closed.
 */
export function descriptorOverrides(): (number | 'ignore')[] {
  if (overrides) return overrides;
  const leaks = readdirSync('/proc/self/fd')
    .map(Number)
    .filter((fd) => fd > 2 && wouldLeak(fd));
  if (leaks.length === 0) return (overrides = []);
  const devNull = openSync('/dev/null', 'r');
  return (overrides = Array.from({ length: Math.max(...leaks) - 2 }, (_, index) =>
    leaks.includes(index + 3) ? devNull : 'ignore',
  ));
}
