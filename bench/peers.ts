import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { Sandbox } from '../core/test/sandbox.ts';
import { expect } from '../e2e/app.ts';
import { PEERS } from '../scripts/checkout.js';

const program = (name: string): string => join(PEERS, 'programs/bin', name);

export async function output(file: string, args: string[], env = process.env): Promise<string> {
  return (await promisify(execFile)(file, args, { env, maxBuffer: 1e8 })).stdout;
}

/** Starts a Redis that flushes its log each second, and answers with its port. It ends with the sandbox. */
export async function startRedis({ work, env }: Sandbox): Promise<number> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const port = String((probe.address() as AddressInfo).port);
  await promisify(probe.close.bind(probe))();

  const settings = ['--bind', '127.0.0.1', '--port', port, '--appendonly', 'yes', '--save', ''];
  // A new title would overwrite the environment, by which the sandbox knows its processes.
  spawn(program('redis-server'), [...settings, '--set-proc-title', 'no'], {
    cwd: work,
    env,
    stdio: 'ignore',
  });
  await expect(() => output(program('redis-cli'), ['-p', port, 'ping'])).toPass();
  return Number(port);
}

/** Starts a pueue daemon in the sandbox's home, and answers with the way to run its client. */
export async function startPueue({ work, env }: Sandbox): Promise<(...args: string[]) => Promise<string>> {
  const own = { ...env, USER: 'bench', XDG_RUNTIME_DIR: work };
  const pueue = (...args: string[]): Promise<string> => output(program('pueue'), args, own);
  spawn(program('pueued'), { cwd: work, env: own, stdio: 'ignore' });
  await expect(() => pueue('status')).toPass();
  return pueue;
}
