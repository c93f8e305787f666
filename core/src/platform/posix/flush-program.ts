import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import type { FlushFailure, Invocation, Variables } from '../base/platform.ts';

/**
 * Runs a program that flushes. A call in this process would hold one of its four pool threads for as long as a drive
 * hangs, and the process could not exit.
 */
export function runFlushProgram(
  [program, args]: Invocation,
  env: Variables,
  overrides: (number | 'ignore')[] = [],
): Promise<FlushFailure | null> {
  return new Promise((resolve) => {
    const child = spawn(program, args, { cwd: '/', env, stdio: ['ignore', 'ignore', 'pipe', ...overrides] });
    let stderr = '';
    child.once('error', ({ message }) => resolve({ type: 'not-run', cause: message }));
    child.once('close', (code, signal) => {
      if (signal) return resolve({ type: 'not-run', cause: `the flush was ended by ${signal}` });
      const cause = stderr.trim().split(': ').at(-1) || `the flush ended with exit code ${code}`;
      resolve(code === 0 ? null : { type: 'failed', cause });
    });
    child.stderr?.setEncoding('utf8').on('data', (text: string) => (stderr += text));
    (child.stderr as Socket | undefined)?.unref();
    child.unref();
  });
}
