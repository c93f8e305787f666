import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { homedir, userInfo } from 'node:os';
import { basename } from 'node:path';
import { SECOND, tryOr } from '../../contract/index.ts';
import type { Clock } from '../../timers/clock.ts';
import type { Variables } from '../base/platform.ts';
import { withoutDescriptors } from './descriptors.ts';

const TIMEOUT_MS = 10 * SECOND;
const MAX_OUTPUT_LENGTH = 4_000_000;

/** Null if the shell did not print its variables. The delimiters separate them from whatever a profile prints. */
function readVariables(
  shell: string,
  flags: string[],
  base: Variables,
  clock: Clock,
): Promise<Variables | null> {
  const delimiter = randomUUID();
  const script = `printf ${delimiter}; /usr/bin/env -0; printf ${delimiter}`;
  // Detached, an interactive shell cannot take over the terminal that started Lull.
  const child = spawn(...withoutDescriptors(shell, [...flags, '-c', script]), {
    env: base,
    cwd: base.HOME ?? homedir(),
    stdio: ['ignore', 'pipe', 'ignore'],
    detached: true,
  });
  return new Promise((resolve) => {
    const finish = (variables: Variables | null): void => {
      cancelTimeout();
      child.stdout.destroy();
      child.unref();
      resolve(variables);
    };
    const giveUp = (): void => {
      if (child.pid !== undefined && child.exitCode === null && child.signalCode === null)
        process.kill(-child.pid, 'SIGKILL');
      finish(null);
    };
    const cancelTimeout = clock.after(TIMEOUT_MS, giveUp);
    let printed = '';
    child.once('error', () => finish(null)).once('close', () => finish(null));
    child.stdout.setEncoding('utf8').on('data', (text: string) => {
      printed += text;
      const [, listing, rest] = printed.split(delimiter);
      if (listing && rest !== undefined) {
        const assignments = [...listing.matchAll(/([^=\0]+)=([^\0]*)\0/g)];
        finish(Object.fromEntries(assignments.map(([, name, value]) => [name, value])));
      } else if (printed.length > MAX_OUTPUT_LENGTH) giveUp();
    });
  });
}

/** If the interactive shell hangs or starts tmux, a non-interactive one is tried. */
export async function readLoginShell(base: Variables, clock: Clock): Promise<Variables> {
  const shell = base.SHELL || tryOr(() => userInfo().shell, null) || '/bin/sh';
  // csh takes -l only as its sole option.
  const flagSets = basename(shell).endsWith('csh') ? [['-i'], []] : [['-i', '-l'], ['-l']];
  for (const flags of flagSets) {
    const variables = await readVariables(shell, flags, base, clock);
    if (variables) return variables;
  }
  return base;
}
