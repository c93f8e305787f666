import { existsSync } from 'node:fs';
import type { Invocation } from '../base/platform.ts';

// It must be bash, since dash cannot name a descriptor above 9. With -p it reads no BASH_ENV.
const BASH = '/bin/bash';
const CLOSE_THEN_RUN = `for fd in /dev/fd/*; do fd=\${fd##*/}; [ "$fd" -gt 2 ] 2>/dev/null && eval "exec $fd>&-"; done; exec "$@"`;

/** Chromium leaks about 30 descriptors, sockets among them, to its children. */
export function withoutDescriptors(program: string, args: string[]): Invocation {
  return existsSync(BASH)
    ? [BASH, ['--norc', '-p', '-c', CLOSE_THEN_RUN, 'lull', program, ...args]]
    : [program, args];
}

export function ownDescriptorAt(path: string): 'stdin' | 'other' | null {
  if (path === '/dev/stdin') return 'stdin';
  return /^\/(dev\/fd|proc\/self)\//.test(path) ? 'other' : null;
}
