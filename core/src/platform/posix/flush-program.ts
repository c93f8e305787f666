import type { Socket } from 'node:net';
import { text } from 'node:stream/consumers';
import { messageOf } from '../../contract/index.ts';
import { spawnWithNode } from '../base/node-spawn.ts';
import type { FlushFailure, Invocation, Variables } from '../base/platform.ts';
import type { StartProcess } from '../base/process-start.ts';
import { posix } from './posix.ts';

/**
 * Runs a program that flushes. A call in this process would hold one of its four pool threads for as long as a drive
 * hangs, and the process could not exit.
 */
export async function runFlushProgram(
  [program, args]: Invocation,
  env: Variables,
  start: StartProcess = (request) => spawnWithNode(request, posix),
): Promise<FlushFailure | null> {
  try {
    const { streams, exit } = await start({ program, args, env, cwd: '/', isShell: false, unref: true });
    const printed = streams.map((stream) => text((stream as Socket).unref()));
    const [{ code, signal }, ...texts] = await Promise.all([exit, ...printed]);
    if (signal) return { type: 'not-run', cause: `the flush was ended by ${signal}` };
    const cause = texts.join('').trim().split(': ').at(-1) || `the flush ended with exit code ${code}`;
    return code === 0 ? null : { type: 'failed', cause };
  } catch (error) {
    return { type: 'not-run', cause: messageOf(error) };
  }
}
