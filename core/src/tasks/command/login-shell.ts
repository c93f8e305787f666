import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { homedir, userInfo } from 'node:os';
import { basename } from 'node:path';
import { SECOND } from '../../contract/index.ts';
import { withoutDescriptors } from '../../platform/descriptors.ts';
import type { Clock } from '../../timers/clock.ts';

export type Variables = Record<string, string>;

const ANSWER_WITHIN_MS = 10 * SECOND;
const MAX_ANSWER_LENGTH = 4_000_000;

function userShell(base: Variables): string {
  try {
    return base.SHELL || userInfo().shell || '/bin/sh';
  } catch {
    return '/bin/sh';
  }
}

/** Null when the shell gave no answer. The fences set the answer apart from whatever a profile prints. */
function ask(shell: string, flags: string[], base: Variables, clock: Clock): Promise<Variables | null> {
  const fence = randomUUID();
  const script = `printf ${fence}; /usr/bin/env -0; printf ${fence}`;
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
    const cancelTimeout = clock.after(ANSWER_WITHIN_MS, giveUp);
    let printed = '';
    child.once('error', () => finish(null)).once('close', () => finish(null));
    child.stdout.setEncoding('utf8').on('data', (text: string) => {
      printed += text;
      const [, listing, rest] = printed.split(fence);
      if (listing && rest !== undefined) {
        finish(
          Object.fromEntries(
            [...listing.matchAll(/([^=\0]+)=([^\0]*)\0/g)].map(([, name, value]) => [name, value]),
          ),
        );
      } else if (printed.length > MAX_ANSWER_LENGTH) giveUp();
    });
  });
}

/** The environment of a new terminal. A profile that hangs or hands over to tmux is read without its interactive part. */
export async function readLoginShell(base: Variables, clock: Clock): Promise<Variables> {
  if (process.platform === 'win32') return base;
  const shell = userShell(base);
  // csh takes -l only as its sole option.
  const ways = basename(shell).endsWith('csh') ? [['-i'], []] : [['-i', '-l'], ['-l']];
  for (const flags of ways) {
    const variables = await ask(shell, flags, base, clock);
    if (variables) return variables;
  }
  return base;
}
