import { existsSync } from 'node:fs';
import type { Invocation } from '../base/platform.ts';

// dash drops variables with names such as a.b, which bash passes on. With -p bash reads no BASH_ENV.
const BASH = '/bin/bash';
const ENTER_THEN_RUN = 'cd -P -- "$1" || exit 126; PWD=$1; unset OLDPWD; shift; exec "$@"';

export function startIndirectly(cwd: string, program: string, args: string[]): Invocation {
  const rest = ['-c', ENTER_THEN_RUN, 'lull', cwd, program, ...args];
  return existsSync(BASH) ? [BASH, ['--norc', '-p', ...rest]] : ['/bin/sh', rest];
}
