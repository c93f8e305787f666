import { execFile, spawn } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { Sandbox } from '../core/test/sandbox.ts';
import { expect } from '../e2e/support/app.ts';
import { PEERS } from '../scripts/launcher/checkout.js';

const program = (name: string): string => join(PEERS, 'programs/bin', name);

export async function output(file: string, args: string[], env = process.env): Promise<string> {
  return (await promisify(execFile)(file, args, { env, maxBuffer: 1e8 })).stdout;
}

/** Starts a pueue daemon in the sandbox's home, and returns a function that runs its client. */
export async function startPueue({ work, env }: Sandbox): Promise<(...args: string[]) => Promise<string>> {
  const own = { ...env, USER: 'bench', XDG_RUNTIME_DIR: work };
  const pueue = (...args: string[]): Promise<string> => output(program('pueue'), args, own);
  spawn(program('pueued'), { cwd: work, env: own, stdio: 'ignore' });
  await expect(() => pueue('status')).toPass();
  return pueue;
}
