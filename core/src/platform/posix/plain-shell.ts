import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { SECOND, shellName } from '../../contract/index.ts';
import type { PlainShell } from '../base/platform.ts';

const BASH_PATHS = ['/bin/bash', '/usr/bin/bash', '/usr/local/bin/bash', '/run/current-system/sw/bin/bash'];
const PROBE = `(set -o pipefail) && echo pipefail; (eval '[[ 1 ]]') && echo extended; echo end`;

const probed = new Map<string, PlainShell>();

/** Only the system's own program is run, since a user's path can be on a share that hangs. */
export function probePlainShell(shell = 'sh'): PlainShell {
  const program = `/bin/${shellName(shell)}`;
  const known = probed.get(program);
  if (known) return known;
  const { stdout } = spawnSync(program, ['-c', PROBE], {
    env: {},
    cwd: '/',
    encoding: 'utf8',
    timeout: 5 * SECOND,
  });
  const printed = (stdout ?? '').split('\n');
  const found = {
    hasPipefail: printed.includes('pipefail'),
    hasBashSyntax: printed.includes('extended'),
    bash: BASH_PATHS.find((path) => existsSync(path)) ?? null,
  };
  if (printed.includes('end')) probed.set(program, found);
  return found;
}
