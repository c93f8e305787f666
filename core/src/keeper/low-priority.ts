import { existsSync, writeFileSync } from 'node:fs';
import { constants, setPriority } from 'node:os';
import { resolve } from 'node:path';
import { isExecutableFile, isOnPath } from '../platform/programs.ts';
import type { Launch } from '../tasks/keeper-client/protocol.ts';

const NICE = '/usr/bin/nice';

/** Goes through `nice`, since a priority set after the start misses what the command has forked by then. */
export function lowered(launch: Launch): Launch {
  const { program, args, cwd, env } = launch;
  const found = /[\\/]/.test(program) ? isExecutableFile(resolve(cwd, program)) : isOnPath(program, env.PATH);
  // A program that is missing is started as it is, for the sake of the exact error.
  return found && existsSync(NICE)
    ? { ...launch, program: NICE, args: ['-n', '19', '--', program, ...args] }
    : launch;
}

export function finishLowering(pid: number): void {
  try {
    setPriority(pid, constants.priority.PRIORITY_LOW);
    // Linux can share the processor by session, and a process's own priority then counts only within its session.
    if (process.platform === 'linux') writeFileSync(`/proc/${pid}/autogroup`, '19');
  } catch {
    // It has ended already, or the system has no such groups.
  }
}
