import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { withoutDescriptors } from '../../posix/descriptors.ts';

/** The name under which Lull inhibits, and by which it knows its own inhibitors. */
export const OWN_NAME = 'Lull';

export interface LogindLock {
  /** Null once the lock is held, or else why it is not. */
  refusal: Promise<string | null>;
  isHeld: () => boolean;
  release: () => void;
}

/**
 * logind hands a lock over as a file descriptor, which Node cannot receive, so systemd-inhibit holds it. That runs `cat`
 * on our pipe, so the lock ends however Lull does, and an echo shows that it was granted.
 */
export function takeLogindLock(
  env: NodeJS.ProcessEnv,
  { what, mode, why }: { what: 'sleep' | 'idle'; mode: 'block' | 'delay'; why: string },
): LogindLock {
  const args = [`--what=${what}`, `--mode=${mode}`, `--who=${OWN_NAME}`, `--why=${why}`, 'cat'];
  const child = spawn(...withoutDescriptors('systemd-inhibit', args), { env, cwd: '/', detached: true });
  const { promise: refusal, resolve } = Promise.withResolvers<string | null>();
  let [isHeld, complaint] = [false, ''];
  child.stdin.on('error', () => {}).write('\n');
  child.stderr.on('data', (text: Buffer) => (complaint += text.toString()));
  child.stdout.once('data', () => {
    isHeld = true;
    resolve(null);
    child.unref();
    for (const pipe of [child.stdin, child.stdout, child.stderr]) (pipe as Socket).unref();
  });
  child.on('error', () => resolve('systemd-inhibit cannot be started'));
  child.on('close', (code) => {
    isHeld = false;
    const said = complaint.trim().split('\n').at(-1)?.replace(/\.$/, '');
    if (said?.startsWith('Failed to connect')) resolve('logind is not running');
    else resolve(code === 127 ? 'systemd-inhibit is not installed' : said || 'systemd-inhibit ended');
  });
  return { refusal, isHeld: () => isHeld, release: () => void child.stdin.destroy() };
}
