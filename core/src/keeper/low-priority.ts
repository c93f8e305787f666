import { resolve } from 'node:path';
import type { Invocation } from '../platform/base/platform.ts';
import { platform } from '../platform/current.ts';
import { isExecutableFile, isOnPath } from '../platform/programs.ts';
import type { Launch } from '../tasks/keeper-client/protocol.ts';

/** A priority that is only set after the start would miss the processes that the command has forked by then. */
export function withLowPriority({ program, args, cwd, env }: Launch): Invocation {
  const found = /[\\/]/.test(program) ? isExecutableFile(resolve(cwd, program)) : isOnPath(program, env.PATH);
  // A missing program is not wrapped, so that starting it gives the exact error.
  return found ? platform.withLowPriority(program, args) : [program, args];
}

export function lowerPriority(pid: number): void {
  try {
    platform.lowerPriority(pid);
  } catch {
    // The process has already ended, or the system does not support every step.
  }
}
