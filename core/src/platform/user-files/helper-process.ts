import { spawn } from 'node:child_process';
import { createRequire } from 'node:module';
import type { Socket } from 'node:net';
import { parse } from 'node:path';
import { createInterface } from 'node:readline';
import { tryOr } from '../../contract/index.ts';
import { platform } from '../current.ts';
import type { HelperMessage, HelperRequest } from './helper-protocol.ts';

export interface HelperProcess {
  send: (request: HelperRequest) => void;
  kill: () => void;
}

/** The helper never keeps this process running, and ends with it. */
export function startHelper(
  threads: number,
  onMessage: (message: HelperMessage) => void,
  onEnd: (cause: string) => void,
): HelperProcess {
  const script = createRequire(import.meta.url).resolve('#mount-helper');
  const { NODE_OPTIONS: _options, ...env } = process.env;
  const child = spawn(...platform.withoutDescriptors(process.execPath, [script]), {
    cwd: parse(process.execPath).root,
    env: { ...env, ELECTRON_RUN_AS_NODE: '1', UV_THREADPOOL_SIZE: String(threads) },
    stdio: ['pipe', 'pipe', 'ignore'],
    detached: true,
    windowsHide: true,
  });
  child.on('error', (error) => onEnd(error.message));
  child.on('exit', (code, signal) => onEnd(`it ended with ${signal ?? `exit code ${code}`}`));
  child.stdin.on('error', () => {});
  createInterface({ input: child.stdout }).on('line', (line) => {
    // A helper that is killed can leave half a line.
    const message = tryOr(() => JSON.parse(line) as HelperMessage, null);
    if (message) onMessage(message);
  });
  for (const handle of [child, child.stdin as Socket, child.stdout as Socket]) handle.unref();
  return {
    send: (request) => void child.stdin.write(`${JSON.stringify(request)}\n`),
    kill: () => void child.kill('SIGKILL'),
  };
}
