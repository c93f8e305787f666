import type { Invocation } from '../platform/base/platform.ts';
import { platform } from '../platform/current.ts';
import { candidatesFor, isExecutableFile } from '../platform/user-files/programs.ts';
import type { Launch } from '../tasks/keeper-client/protocol.ts';

/** A priority that is only set after the start would miss the processes that the command has forked by then. */
export function withLowPriority({ program, args, cwd, env, startsIndirectly }: Launch): Invocation {
  // The engine has found the program, and looking again could hang.
  if (startsIndirectly) return platform.withLowPriority(program, args);
  const found = candidatesFor(program, cwd, env.PATH).some(isExecutableFile);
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
