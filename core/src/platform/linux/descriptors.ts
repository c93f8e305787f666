import { openSync, readdirSync } from 'node:fs';
import { readKernelFile } from './kernel-file.ts';

const CLOSE_ON_EXEC = 0o2000000;

function wouldLeak(fd: number): boolean {
  const flags = /^flags:\s*(\d+)/m.exec(readKernelFile(`/proc/self/fdinfo/${fd}`))?.[1];
  return flags !== undefined && (parseInt(flags, 8) & CLOSE_ON_EXEC) === 0;
}

let leaks: number[] | undefined;
let overrides: (number | 'ignore')[] | undefined;

/** The descriptors that a child would inherit. Electron run as Node opens three, and hangs at exit if they are closed. */
export function leakingDescriptors(): number[] {
  return (leaks ??= readdirSync('/proc/self/fd')
    .map(Number)
    .filter((fd) => fd > 2 && wouldLeak(fd)));
}

/** Puts /dev/null in place of each of them. */
export function descriptorOverrides(): (number | 'ignore')[] {
  if (overrides) return overrides;
  const fds = leakingDescriptors();
  if (fds.length === 0) return (overrides = []);
  const devNull = openSync('/dev/null', 'r');
  return (overrides = Array.from({ length: Math.max(...fds) - 2 }, (_, index) =>
    fds.includes(index + 3) ? devNull : 'ignore',
  ));
}
