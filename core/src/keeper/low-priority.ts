import type { Invocation } from '../platform/base/platform.ts';
import { platform } from '../platform/current.ts';
import { willStart } from '../platform/user-files/will-start.ts';
import type { Launch } from '../tasks/keeper-client/protocol.ts';

/** Whether another program may start this one. If it starts indirectly, the engine has found it, and a look could hang. */
export function canWrap(launch: Launch): boolean {
  return launch.startsIndirectly === true || willStart(launch);
}

/** A priority that is only set after the start would miss the processes that the command has forked by then. */
export function withLowPriority(launch: Launch): Invocation {
  const { program, args } = launch;
  return canWrap(launch) ? platform.withLowPriority(program, args) : [program, args];
}

export function lowerPriority(pid: number): void {
  try {
    platform.lowerPriority(pid);
  } catch {
    // The process has already ended, or the system does not support every step.
  }
}
