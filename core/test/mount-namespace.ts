import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import type { Sandbox } from './sandbox.ts';

export interface MountNamespace {
  /** Runs `mount` in it. */
  mount: (...args: string[]) => void;
  unmount: (path: string) => void;
  /** A path as the test's own process can reach it. */
  reach: (path: string) => string;
}

/**
 * Gives a sandbox's `lull` commands mounts of their own, or skips the test if mounting is not permitted. Only the
 * sandbox's processes see them, so they disappear with those however the test ends.
 */
export async function enterMountNamespace(
  sandbox: Sandbox,
  skip: (why: string) => never,
): Promise<MountNamespace> {
  const mount = ['mount', '-t', 'tmpfs', 'lull', sandbox.work];
  const ways = [
    { unshare: ['--mount'], enter: ['--mount'] },
    { unshare: ['--mount', '--map-root-user'], enter: ['--mount', '--user', '--preserve-credentials'] },
  ];
  let refusal = '';
  const way = ways.find(({ unshare }) => {
    const { status, stderr, error } = spawnSync('unshare', [...unshare, ...mount], { encoding: 'utf8' });
    refusal = error?.message ?? stderr.trim();
    return status === 0;
  });
  if (!way) return skip(`No tmpfs can be mounted here, not even in a user namespace: ${refusal}`);

  const holder = spawn('unshare', [...way.unshare, 'sh', '-c', 'echo ready; exec cat'], { env: sandbox.env });
  await once(holder.stdout, 'data');
  const enter = ['--target', String(holder.pid), ...way.enter];
  sandbox.wrapper = ['nsenter', ...enter, 'env', `--chdir=${sandbox.work}`];
  return {
    mount: (...args) => void execFileSync('nsenter', [...enter, 'mount', ...args]),
    unmount: (path) => void execFileSync('nsenter', [...enter, 'umount', '--lazy', path]),
    reach: (path) => `/proc/${holder.pid}/root${path}`,
  };
}
