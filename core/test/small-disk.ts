import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import type { TestContext } from 'vitest';
import { codeOf } from '../src/contract/index.ts';
import { enterMountNamespace } from './mount-namespace.ts';
import type { Sandbox } from './sandbox.ts';

const BYTES = 8_000_000;

export interface SmallDisk {
  /** The data folder, as the test's own process can reach it. */
  home: string;
  fill: () => void;
  makeRoom: () => void;
  remount: (mode: 'ro' | 'rw') => void;
}

/** Puts a sandbox's data folder on a tmpfs, or skips the test if mounting is not permitted. */
export async function mountSmallDisk(sandbox: Sandbox, skip: TestContext['skip']): Promise<SmallDisk> {
  mkdirSync(sandbox.home);
  const { mount, reach } = await enterMountNamespace(sandbox, skip);
  mount('-t', 'tmpfs', '-o', `size=${BYTES},mode=700`, 'lull', sandbox.home);

  const home = reach(sandbox.home);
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
    remount: (mode) => mount('-o', `remount,bind,${mode}`, sandbox.home),
  };
}
