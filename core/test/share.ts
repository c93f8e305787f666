import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Sandbox } from './sandbox.ts';

export interface Share {
  /** The mount point, as the sandbox's processes see it. */
  path: string;
  /** The folder that it serves, which the test's own process can use even while the share hangs. */
  server: string;
  /** From now on, no call on the share is answered. */
  hang: () => void;
  answer: () => void;
  /** Detaches it, as a user does with a dead share. Calls that are stuck stay stuck. */
  unmount: () => void;
}

const WAYS = [
  { unshare: ['--mount'], enter: ['--mount'] },
  { unshare: ['--mount', '--map-root-user'], enter: ['--mount', '--user', '--preserve-credentials'] },
];

/**
 * Mounts a real FUSE file system at `nas` in the work folder, which hangs while its server is stopped. Only the
 * sandbox's processes see the mount, so it disappears with them. Returns the reason if FUSE cannot be had here.
 */
export async function mountShare(sandbox: Sandbox): Promise<Share | string> {
  const [path, server] = [sandbox.path('nas'), join(sandbox.root, 'server')];
  for (const folder of [path, server]) mkdirSync(folder);
  let refusal = '';
  for (const { unshare, enter } of WAYS) {
    // The holder keeps the namespace, whatever becomes of the server.
    const holder = spawn('unshare', [...unshare, 'sh', '-c', 'echo ready; exec cat'], { env: sandbox.env });
    holder.stderr.on('data', (text) => (refusal = String(text)));
    await Promise.race([once(holder.stdout, 'data'), once(holder, 'close')]);
    if (holder.exitCode !== null) continue;

    const nsenter = ['--target', String(holder.pid), ...enter];
    const bindfs = spawn('nsenter', [...nsenter, 'bindfs', '-f', '--no-allow-other', server, path], {
      env: sandbox.env,
    });
    bindfs.stderr.on('data', (text) => (refusal = String(text)));
    const isMounted = (): boolean =>
      readFileSync(`/proc/${holder.pid}/mountinfo`, 'utf8').includes(` ${path} `);
    while (bindfs.exitCode === null && !isMounted()) await sleep(20);
    if (bindfs.exitCode === 127) throw new Error('bindfs is not installed. npm test installs it.');
    if (!isMounted()) continue;

    sandbox.wrapper = ['nsenter', ...nsenter, 'env', `--chdir=${sandbox.work}`];
    return {
      path,
      server,
      hang: () => void bindfs.kill('SIGSTOP'),
      answer: () => void bindfs.kill('SIGCONT'),
      unmount: () => void spawnSync('nsenter', [...nsenter, 'umount', '--lazy', '--no-canonicalize', path]),
    };
  }
  return `FUSE cannot be mounted here, not even in a user namespace: ${refusal.trim()}`;
}
