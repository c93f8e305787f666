import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import type { TestContext } from 'vitest';
import { codeOf } from '../src/contract/index.ts';
import type { Sandbox } from './sandbox.ts';

const BYTES = 8_000_000;

export interface SmallDisk {
  /** The data folder, as the test's own process can reach it. */
  home: string;
  fill: () => void;
  makeRoom: () => void;
  remount: (mode: 'ro' | 'rw') => void;
}

/**
 * Puts a sandbox's data folder on a tmpfs, or skips the test if mounting is not permitted. Only the sandbox's processes
 * see the mount, so it disappears with them however the test ends.
 */
export async function mountSmallDisk(sandbox: Sandbox, skip: TestContext['skip']): Promise<SmallDisk> {
  mkdirSync(sandbox.home);
  const mount = ['mount', '-t', 'tmpfs', '-o', `size=${BYTES},mode=700`, 'lull', sandbox.home];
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
  execFileSync('nsenter', [...enter, ...mount]);
  sandbox.wrapper = ['nsenter', ...enter, 'env', `--chdir=${sandbox.work}`];

  const home = `/proc/${holder.pid}/root${sandbox.home}`;
  return {
    home,
    fill() {
      try {
        writeFileSync(`${home}/ballast`, Buffer.alloc(2 * BYTES), { flag: 'a' });
      } catch (error) {
        if (codeOf(error) !== 'ENOSPC') throw error;
      }
    },
    makeRoom: () => rmSync(`${home}/ballast`),
    remount: (mode) =>
      void execFileSync('nsenter', [...enter, 'mount', '-o', `remount,bind,${mode}`, sandbox.home]),
  };
}
