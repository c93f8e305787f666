import { existsSync, openSync, readdirSync, readFileSync } from 'node:fs';

// It must be bash, since dash cannot name a descriptor above 9. With -p it reads no BASH_ENV.
const BASH = '/bin/bash';
const CLOSE_THEN_RUN = `for fd in /dev/fd/*; do fd=\${fd##*/}; [ "$fd" -gt 2 ] 2>/dev/null && eval "exec $fd>&-"; done; exec "$@"`;

const CLOSE_ON_EXEC = 0o2000000;

/** Chromium leaks about 30 descriptors, sockets among them, to its children. This runs a program with none of them. */
export function withoutDescriptors(program: string, args: string[]): [program: string, args: string[]] {
  return existsSync(BASH)
    ? [BASH, ['--norc', '-p', '-c', CLOSE_THEN_RUN, 'lull', program, ...args]]
    : [program, args];
}

function wouldLeak(fd: number): boolean {
  try {
    const flags = /^flags:\s*(\d+)/m.exec(readFileSync(`/proc/self/fdinfo/${fd}`, 'latin1'))?.[1];
    return flags !== undefined && (parseInt(flags, 8) & CLOSE_ON_EXEC) === 0;
  } catch {
    return false;
  }
}

let covers: (number | 'ignore')[] | undefined;

/**
 * The entries of `stdio` from 3 on that put /dev/null in place of each descriptor a child would inherit. Electron
 * run as Node opens three such of its own, hangs at exit if they are closed, and a shell per command would be slow.
 */
export function descriptorCovers(): (number | 'ignore')[] {
  if (covers) return covers;
  const leaks =
    process.platform === 'linux'
      ? readdirSync('/proc/self/fd')
          .map(Number)
          .filter((fd) => fd > 2 && wouldLeak(fd))
      : [];
  if (leaks.length === 0) return (covers = []);
  const nothing = openSync('/dev/null', 'r');
  return (covers = Array.from({ length: Math.max(...leaks) - 2 }, (_, index) =>
    leaks.includes(index + 3) ? nothing : 'ignore',
  ));
}
